"""Choosing a cluster and a namespace by the user's kubeconfig."""

import os
import re

import yaml
from kubernetes import client, config
from kubernetes.config.kube_config import KubeConfigLoader, KubeConfigMerger

from iosweep.cluster.api import Namespace
from iosweep.errors import ServiceError
from iosweep_model import InputError

_NAMESPACE = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")


def open_namespace(name: str | None, context: str | None) -> Namespace:
    """Without a name, the namespace that the context gives."""
    if name and not _NAMESPACE.fullmatch(name):
        raise InputError(
            f"--namespace: {name[:100]!r} is not the name of a namespace, which has lower-case "
            "letters, digits and hyphens, 63 at most."
        )
    # The library reads the variable only once, as it is imported.
    path = os.environ.get("KUBECONFIG") or "~/.kube/config"
    configuration = client.Configuration()
    try:
        loader = _loader(path, context)
        loader.load_and_set(configuration)
    except (config.ConfigException, OSError) as error:
        raise ServiceError(f"Cannot use the kubeconfig {path}: {error}") from None
    except (yaml.YAMLError, UnicodeError, TypeError, AttributeError):
        # The parser's message quotes the file, which holds credentials.
        raise ServiceError(f"Cannot use the kubeconfig {path}: it is not a valid one.") from None
    own = loader.current_context["context"].get("namespace")
    return Namespace(configuration, name or own or "default")


def _loader(path: str, context: str | None) -> KubeConfigLoader:
    merged = KubeConfigMerger(path).config
    if merged is None:
        raise ServiceError(
            f"No Kubernetes cluster is configured: there is no kubeconfig at {path}. Set "
            "KUBECONFIG, or work on this machine: `iosweep run`, without IOSWEEP_NAMESPACE."
        )
    known = [each["name"] for each in merged["contexts"]]
    if context and context not in known:
        raise InputError(f"--context: {path} has no {context!r}, only {', '.join(known)}.")
    return KubeConfigLoader(merged, active_context=context, config_base_path=None)
