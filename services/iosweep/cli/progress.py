"""A sweep's progress on standard error: a bar on a terminal, and elsewhere a line now and then."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from iosweep.cli import output
from iosweep.formatting import duration, number

Show = Callable[[str, int, int], None]

_LINE_EVERY_S = 15.0
_REDRAW_S = 0.2
_RATE_WINDOW_S = 30.0


class Pace:
    """The recent rate of a count, and the time that it leaves."""

    def __init__(self) -> None:
        self._stage = ""
        self._readings: deque[tuple[float, int]] = deque()

    def describe(self, stage: str, count: int, total: int, now: float) -> str:
        readings = self._readings
        if stage != self._stage:
            self._stage = stage
            readings.clear()
        if not readings or count != readings[-1][1]:
            readings.append((now, count))
        while len(readings) > 2 and now - readings[1][0] > _RATE_WINDOW_S:
            readings.popleft()
        text = f"{count:,} of {total:,}"
        since, earlier = readings[0]
        if count <= earlier or now <= since:
            return text
        rate = (count - earlier) / (now - since)
        left = duration(max(1.0, round((total - count) / rate)))
        return f"{text}, {number(rate, 3)} a second" + (f", {left} left" if count < total else "")


@contextmanager
def progress_display() -> Iterator[Show]:
    """A function of the stage's name, the points that have passed it, and all the points."""
    if not sys.stderr.isatty():
        yield _every(_LINE_EVERY_S, lambda stage, _, __, text: output.note(f"{stage}: {text}"))
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn("{task.description}"), BarColumn(30), TextColumn("{task.fields[text]}")
    console = Console(stderr=True, markup=False, highlight=False)
    with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Starting", total=None, text="")
        yield _every(
            _REDRAW_S,
            lambda stage, count, total, text: bar.update(
                task, description=stage, completed=count, total=total, text=text
            ),
        )


def _every(seconds: float, draw: Callable[[str, int, int, str], None]) -> Show:
    pace, drawn_at = Pace(), time.monotonic()

    def show(stage: str, count: int, total: int) -> None:
        nonlocal drawn_at
        now = time.monotonic()
        text = pace.describe(stage, count, total, now)
        if now - drawn_at >= seconds:
            drawn_at = now
            draw(stage, count, total, text)

    return show
