"""SIGINT and SIGTERM, as an exception that says which it was."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Signalled(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(signal.Signals(number).name)
        self.number = number


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Handlers that the calling program has set itself are left alone."""

    def stop(number: int, _frame: object) -> None:
        raise Signalled(number)

    before = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            # A shell starts background jobs with SIGINT ignored, yet `kill -INT` means stop.
            if signal.getsignal(number) in (
                signal.SIG_DFL,
                signal.SIG_IGN,
                signal.default_int_handler,
            ):
                before[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
