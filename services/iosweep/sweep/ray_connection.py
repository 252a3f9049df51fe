"""Joining a Ray cluster as its driver, and leaving the process as it was found."""

import logging
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from iosweep.environment import environment
from iosweep.errors import ServiceError
from iosweep.sweep.private_ray import PrivateRay, private_settings
from iosweep_model import InputError

_CONNECT_TIMEOUT_S = 10
_DRIVER_SETTINGS = {
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run`, Ray would upload the current folder
    "RAY_USAGE_STATS_ENABLED": "0",
}


def check_address(address: str) -> None:
    """Refuses what cannot be a cluster's address. Ray itself would retry it for minutes."""
    if address not in ("auto", "local"):
        _host_and_port(address)


@contextmanager
def joined(cluster: str | PrivateRay) -> Iterator[None]:
    """Inside, `ray` is imported and connected."""
    private = isinstance(cluster, PrivateRay)
    if isinstance(cluster, str) and cluster != "auto":
        _check_listening(cluster)
    with ExitStack() as stack:
        stack.enter_context(environment(_DRIVER_SETTINGS | (private_settings() if private else {})))
        import ray

        # Ray reports each lost worker on standard output, which is for results.
        stack.enter_context(_replaced("ray._private.worker", "print_to_stdstream", _discard))
        if isinstance(cluster, PrivateRay):
            # Ray reads this switch when it is first imported, which the caller may have done.
            stack.enter_context(
                _replaced("ray._private.ray_constants", "ENABLE_RAY_CLUSTER", False)
            )
            address = cluster.wait_for_address()
        else:
            address = cluster
        try:
            with _own_signal_handlers():
                _connect(address)
            yield
        finally:
            with _own_signal_handlers():
                ray.shutdown()


def gist(error: BaseException) -> str:
    """Ray's message, without the traceback of another process that it may hold."""
    text = str(error).strip()
    return text.rpartition("\n")[2] if "Traceback" in text else text


def _discard(*_: object, **__: object) -> None:
    pass


def _connect(address: str) -> None:
    import ray

    ray._raylet.AuthenticationTokenLoader.instance().reset_cache()  # type: ignore[attr-defined]
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:
        raise ServiceError(f"Cannot use the Ray cluster at {address}: {gist(error)}") from None


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if parts.hostname and parts.port and parts.scheme in ("", "ray") and not parts.username:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise InputError(
        f"RAY_ADDRESS: {address.rpartition('@')[2][:100]!r} is not the address of a Ray cluster "
        "(HOST:6379 on one of its nodes, ray://HOST:10001 from outside, auto, or local)."
    )


def _check_listening(address: str) -> None:
    try:
        socket.create_connection(_host_and_port(address), _CONNECT_TIMEOUT_S).close()
    except OSError as error:
        raise ServiceError(
            f"No Ray cluster answers at {address}: {error.strerror or error}. "
            "Unset RAY_ADDRESS to run on this machine."
        ) from None


@contextmanager
def _replaced(module_name: str, name: str, value: object) -> Iterator[None]:
    """For what Ray has no setting. A version of Ray that lacks the name is left as it is."""
    names = vars(sys.modules[module_name]) if module_name in sys.modules else {}
    if name not in names:
        yield
        return
    before, names[name] = names[name], value
    try:
        yield
    finally:
        names[name] = before


@contextmanager
def _own_signal_handlers() -> Iterator[None]:
    """Ray takes over SIGTERM as it connects, and resets it as it leaves."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)
