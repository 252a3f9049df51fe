"""Which process holds a lease, and whether it is known to have died."""

import functools
import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_PROC = Path("/proc")


def this_process() -> dict[str, Any]:
    return {"host": socket.gethostname(), "pid": os.getpid(), "pid_space": _pid_space()}


def describe(driver: Mapping[str, Any]) -> str:
    return f"pid {driver['pid']} on {driver['host']}"


def has_died(driver: Mapping[str, Any]) -> bool:
    """False also where it cannot be told from here: then the lease decides."""
    if os.name != "posix" or driver["pid_space"] != _pid_space():
        return False
    try:
        os.kill(driver["pid"], 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        return False
    with suppress(OSError):  # one that its parent has not yet waited for
        status = (_PROC / str(driver["pid"]) / "stat").read_bytes()
        return status.rpartition(b")")[2].split()[0] == b"Z"
    return False


@functools.cache
def _pid_space() -> str:
    """Containers may share a host's name, and still number their processes apart."""
    try:
        boot = (_PROC / "sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()} {boot} {(_PROC / 'self/ns/pid').readlink()}"
    except OSError:
        return socket.gethostname()
