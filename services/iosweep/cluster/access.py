"""Makes a release's database and MLflow this process's own, through the Kubernetes API."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from sqlalchemy import URL

from iosweep.cluster import relay
from iosweep.cluster.api import quiet_port_forwards
from iosweep.cluster.release import Release
from iosweep.cluster.tunnel import Tunnel
from iosweep.environment import environment
from iosweep.errors import ServiceError
from iosweep.store import StoreUnavailableError
from iosweep.store.urls import database_url

_POSTGRES_PORT = 5432
_MLFLOW_PORT = 5000


@contextmanager
def services_of(release: Release) -> Iterator[None]:
    """Inside, the variables that name the store and MLflow lead to the release's."""
    component = "relay" if release.has_external_database else "postgres"
    urls = _urls(release, release.running_pod(component))
    with ExitStack() as stack:
        stack.enter_context(quiet_port_forwards())
        mlflow = stack.enter_context(Tunnel(partial(_connect, release, "mlflow", _MLFLOW_PORT)))
        settings = {"IOSWEEP_MLFLOW_URL": f"http://127.0.0.1:{mlflow.port}", "IOSWEEP_MIGRATE": "0"}
        tunnels = []
        for (variable, relay_port), url in zip(relay.PORTS.items(), urls, strict=True):
            port = relay_port if release.has_external_database else _POSTGRES_PORT
            tunnels.append(stack.enter_context(Tunnel(partial(_connect, release, component, port))))
            # The host's name stays, for messages and to check its certificate against.
            tunnelled = url.set(port=tunnels[-1].port).update_query_dict({"hostaddr": "127.0.0.1"})
            settings[variable] = tunnelled.render_as_string(hide_password=False)
        try:
            with environment(settings):
                yield
        except StoreUnavailableError:
            if failure := tunnels[0].failure:
                raise ServiceError(str(failure)) from None
            raise


def _urls(release: Release, pod: str) -> list[URL]:
    """Of the store and of MLflow's database."""
    if release.has_external_database:
        return [database_url(text) for text in release.secret_values("url", "mlflow-url")]
    (password,) = release.secret_values("password")
    host = f"{pod}.{release.namespace.name}"
    server = URL.create("postgresql+psycopg", "iosweep", password, host)
    return [server.set(database="iosweep"), server.set(database="mlflow")]


def _connect(release: Release, component: str, port: int) -> socket.socket:
    return release.namespace.connect(release.running_pod(component), port)
