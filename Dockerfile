# One image for every role: Ray head and workers, MLflow, the dashboard and the jobs.
#
#   docker build --tag registry.example.com/iosweep:0.1.0 .
#
# Where the package indexes use a private CA, add: --secret id=ca,src=/path/to/bundle.crt
ARG BASE_IMAGE=python:3.11-slim-bookworm
ARG RUST_IMAGE=rust:1-slim-bookworm

# The list stands apart so that other edits of pyproject.toml leave the dependencies' layer cached.
FROM ${BASE_IMAGE} AS requirements
COPY pyproject.toml /
RUN python3 -c "import tomllib; project = tomllib.load(open('/pyproject.toml', 'rb'))['project']; \
print(*project['dependencies'], *project['optional-dependencies']['cluster'], sep='\n')" >/requirements.txt


FROM ${RUST_IMAGE} AS wheel
# Debian keeps only the latest version of a package, so a pin would stop the build.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev python3-venv \
    && rm -rf /var/lib/apt/lists/* && python3 -m venv /tools
WORKDIR /source
COPY . .
# Cargo goes by modification times, which say nothing about a cache that other checkouts share.
RUN --mount=type=secret,id=ca --mount=type=cache,target=/cache \
    if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca CARGO_HTTP_CAINFO=/run/secrets/ca; fi; \
    find model -type f -exec touch {} + \
    && CARGO_HOME=/cache/cargo CARGO_TARGET_DIR=/cache/target \
    /tools/bin/pip wheel --no-cache-dir --no-deps --wheel-dir /wheels .


FROM ${BASE_IMAGE}
ARG UV_VERSION=0.13.15
COPY --from=requirements /requirements.txt /opt/
COPY constraints.txt /opt/
# Compiled now, because pods cannot write to their root file system.
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca SSL_CERT_FILE=/run/secrets/ca; fi; \
    python3 -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --target /tmp/uv "uv==${UV_VERSION}" \
    && /tmp/uv/bin/uv pip install --quiet --no-cache --python /opt/venv/bin/python --compile-bytecode \
    --requirements /opt/requirements.txt --constraints /opt/constraints.txt \
    && rm -r /tmp/uv

# Some versions of KubeRay start Ray through a login shell, which resets PATH.
# Without ray_bootstrap_config.yaml, a Ray head asks cloud metadata addresses where it is running.
RUN useradd --uid 1000 --create-home iosweep \
    && echo "PATH=/opt/venv/bin:\$PATH" >/etc/profile.d/iosweep.sh \
    && echo '{}' >/home/iosweep/ray_bootstrap_config.yaml
ENV PATH=/opt/venv/bin:$PATH \
    HOME=/home/iosweep \
    PYTHONUNBUFFERED=1 \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=http://127.0.0.1:9/ \
    MLFLOW_DISABLE_TELEMETRY=true \
    MLFLOW_MODEL_CATALOG_URI=""

COPY --from=wheel /wheels /opt/wheels
RUN pip install --no-cache-dir --no-index --no-deps /opt/wheels/*.whl
USER 1000:1000
WORKDIR /home/iosweep
CMD ["iosweep", "--help"]
