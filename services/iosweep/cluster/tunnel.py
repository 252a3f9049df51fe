"""A port on 127.0.0.1 whose connections are passed on to somewhere else."""

import socket
import socketserver
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Self

from iosweep.errors import ServiceError

_CHUNK_BYTES = 256 * 1024


class Tunnel(socketserver.ThreadingTCPServer):
    """Serves inside `with`. A client sees only a hang-up, so `failure` keeps the cause."""

    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = 64

    def __init__(self, connect: Callable[[], socket.socket], port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), socketserver.BaseRequestHandler)
        self.port: int = self.server_address[1]
        self.failure: ServiceError | OSError | None = None
        self._connect = connect

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        try:
            far = self._connect()
        except (ServiceError, OSError) as error:
            self.failure = error
            return
        self.failure = None
        with closing(far):
            for end in (request, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            back = threading.Thread(target=_pump, args=(far, request), daemon=True)
            back.start()
            _pump(request, far)
            back.join()


def _pump(source: socket.socket, sink: socket.socket) -> None:
    """Reads on when the sink has gone, since a port-forward that is cut off prints a traceback."""
    with suppress(OSError):
        while data := source.recv(_CHUNK_BYTES):
            with suppress(OSError):
                sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
