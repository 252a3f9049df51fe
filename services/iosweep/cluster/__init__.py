"""Sweeps on Kubernetes: reaching a release of the Helm chart, and running sweeps there as RayJobs.

`passwords` and `relay` are programs that run in the release's pods.
"""
