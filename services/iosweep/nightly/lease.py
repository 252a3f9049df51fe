"""Keeps two nights from checking one spec at once, on any machines that share the store."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from iosweep.errors import ServiceError
from iosweep.store import LEASE_S
from iosweep.store.nights import Nights

_RENEW_EVERY_S = LEASE_S / 5


@contextmanager
def holding(nights: Nights, night: str, names: Sequence[str]) -> Iterator[None]:
    """Raises OverlapError. The lease of a night that was killed runs out by itself."""
    stopped = threading.Event()

    def renew() -> None:
        while not stopped.wait(_RENEW_EVERY_S):
            with suppress(ServiceError):  # the night's own writes meet a lost store, and report it
                nights.claim(night, names)

    nights.claim(night, names)
    thread = threading.Thread(target=renew, name="iosweep-night-lease", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(_RENEW_EVERY_S)  # it may be waiting on a database that has hung
        with suppress(ServiceError):
            nights.release(night)
