# Stand-in for the official python image.
FROM localhost/base:dev
COPY sitecustomize.py /etc/python3.11/sitecustomize.py
