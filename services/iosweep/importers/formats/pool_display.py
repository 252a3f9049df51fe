"""The output of Db2 for z/OS's `-DISPLAY BUFFERPOOL DETAIL`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from iosweep.importers import numerals
from iosweep.importers.pool_counters import Counts, PoolCounters
from iosweep.importers.reading import Reading
from iosweep.importers.source import Source
from iosweep_model import InputError

_MESSAGE = re.compile(r"DSN([A-Z0-9]\d{3})[IE]")
_NAME = re.compile(r"NAME (BP(?:(8|16|32)K)?\d{0,2})\b")
_SINCE = re.compile(r"(CUMULATIVE|INCREMENTAL)? ?STATISTICS SINCE(.*)")
_PREFETCH_MESSAGES = ("B412", "B413", "B414")
_COMPLETION = "9022"


@dataclass
class _Display:
    """Labels repeat, so the text is kept by message."""

    place: str
    messages: dict[str, list[str]] = field(default_factory=dict)

    def text(self, message: str) -> str:
        return " ".join(self.messages.get(message, ()))

    def count(self, message: str, label: str, default: float | None = None) -> float:
        pattern = re.escape(label).replace(r"\ ", " ?").replace(r"\.", r"\.?")
        found = re.search(rf"{pattern} ?= ?(\S*)", self.text(message))
        if not found and default is not None:
            return default
        digits = numerals.whole(found[1].rstrip(",;")) if found else None
        return numerals.required(digits, f"{self.place}: {label} of DSN{message}I")


def recognizes(text: str) -> bool:
    return bool(re.search(r"DSNB4[01]\dI", text, re.IGNORECASE))


def read(source: Source, reading: Reading) -> Iterator[PoolCounters]:
    displays = _displays(source)
    if displays and _COMPLETION not in displays[-1].messages:
        reading.note(
            f"{source.name} may be cut short: DSN{_COMPLETION}I does not follow its last message, "
            f"DSN{[*displays[-1].messages][-1]}I. Check that its last number is whole."
        )
    for display in displays:
        name = _NAME.search(display.text("B401"))
        if not name:
            raise InputError(f"{display.place}: DSNB401I does not name a buffer pool.")
        if "B411" in display.messages:
            yield _counters(display, name[1], int(name[2] or 4))
        else:
            reading.leave_out(
                display.place, "no counters: the pool is unused, or DETAIL is missing"
            )


def _displays(source: Source) -> list[_Display]:
    displays: list[_Display] = []
    lines: list[str] = []
    for place, line in source.placed_lines():
        line = " ".join(line.upper().split())
        if message := _MESSAGE.search(line):
            if message[1] == "B401":
                displays.append(_Display(place))
            if message[1] == "B411" and (not displays or "B411" in displays[-1].messages):
                raise InputError(f"{place}: these counters have no DSNB401I to name their pool.")
            lines = displays[-1].messages.setdefault(message[1], []) if displays else []
        lines.append(line)
    return displays


def _counters(display: _Display, name: str, page_kb: int) -> PoolCounters:
    if missing := [f"DSN{each}I" for each in _PREFETCH_MESSAGES if each not in display.messages]:
        raise InputError(
            f"{display.place}: the display of {name} is cut short: it lacks {', '.join(missing)}. "
            "Save the whole output of -DISPLAY BUFFERPOOL DETAIL."
        )
    random_getpages = display.count("B411", "RANDOM GETPAGE")
    random_reads = display.count("B411", "SYNC READ I/O (R)")
    counts = Counts(
        getpages=random_getpages + display.count("B411", "SEQ. GETPAGE", default=0),
        random_getpages=random_getpages,
        sync_reads=random_reads + display.count("B411", "SYNC READ I/O (S)", default=0),
        random_sync_reads=random_reads,
        prefetch_ios=sum(display.count(each, "PREFETCH I/O") for each in _PREFETCH_MESSAGES),
        prefetched_pages=sum(display.count(each, "PAGES READ") for each in _PREFETCH_MESSAGES),
    )
    pages = display.count("B402", "POOL SIZE")
    since = _SINCE.search(" ".join(display.messages.get("B409", [])[:1]) or display.text("B410"))
    is_cumulative = bool(since and since[1] == "CUMULATIVE")
    # Incremental counters start again at each display, unless they name the same start.
    series = f"{since[2]} {pages}" if since else display.place
    return PoolCounters(
        place=display.place,
        name=name,
        pages=pages,
        page_kb=page_kb,
        counts=counts,
        series="cumulative" if is_cumulative else series,
        is_cumulative=is_cumulative,
        simulated_pages=display.count("B431", "POOL SIZE", default=0),
        avoidable_reads=display.count("B432", "SYNC READ I/O (R)", default=0),
    )
