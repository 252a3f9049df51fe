"""Passes port-forwards on to an external database. It listens on the pod's loopback alone."""

import os
import signal
import socket
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from iosweep.cluster.tunnel import Tunnel
from iosweep.store.urls import database_url

PORTS = {"IOSWEEP_DATABASE_URL": 5432, "MLFLOW_TRACKING_URI": 5433}
_READY = Path("/tmp/listening")


def main() -> None:
    with ExitStack() as stack:
        for variable, port in PORTS.items():
            url = database_url(os.environ[variable])
            connect = partial(socket.create_connection, (url.host, url.port or 5432))
            stack.enter_context(Tunnel(connect, port))
        _READY.touch()
        signal.pause()


if __name__ == "__main__":
    main()
