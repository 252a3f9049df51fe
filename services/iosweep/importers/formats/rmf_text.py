"""The printed Direct Access Device Activity and Cache Subsystem Activity reports of RMF."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from iosweep.importers.numerals import is_absent, printed
from iosweep.importers.reading import Reading
from iosweep.importers.source import Source
from iosweep.importers.storage_activity import PARTS, RMF, Activity, CacheActivity, DeviceActivity
from iosweep_model import InputError

_TIMES = dict(
    zip(("RESP", "IOSQ", "PEND", "DISC", "CONN"), ("io_response_ms", *PARTS), strict=True)
)
_DATE = re.compile(r"\b(?<!-)(?:DATE|START) +(\d\d/\d\d/\d{2,4})")
_TIME = re.compile(r"(?:\b(?<!-)TIME +|START +[\d/]{8,10}-)(\d\d)[.:](\d\d)[.:]\d\d")
_SYSTEM = re.compile(r"\bSYSTEM ID +(\S+)")
_SUBJECT = re.compile(r"\b(SSID|VOLSER) +(\w+)")
_DECIMAL = re.compile(r"\d{0,12}[.,]\d{1,6}S?")
_CATEGORY = re.compile(r"[01+-]? *(NORMAL|SEQUENTIAL|CFW DATA) +(.*)")
_READ_FIGURES = re.compile(r"\bREAD((?: +(?:[\d.,]{1,15}[KMG]?|N/A)(?!\S)){2,3})")
# Each of five times is rounded to as little as a tenth of a millisecond.
_ROUNDING_MS, _ROUNDING_SHARE = 0.25, 0.05

_Line = tuple[str, str, str]  # its place, the start of its interval, its text


def recognizes(text: str) -> bool:
    return bool(re.search(r"RESP[ \t]+IOSQ|READ I/O REQUESTS", text, re.IGNORECASE))


def read(source: Source, reading: Reading) -> Iterator[Activity]:
    lines, date, time = [], "", ""
    for place, line in source.placed_lines():
        line = line.upper().expandtabs()
        if found := _DATE.search(line):
            date = found[1]
        if found := _TIME.search(line):
            time = f"{found[1]}.{found[2]}"
        lines.append((place, f"{date} {time}".strip(), line))
    yield from _devices(lines, reading)
    yield from _caches(lines, reading)


def _devices(lines: Sequence[_Line], reading: Reading) -> Iterator[DeviceActivity]:
    columns: list[str] = []
    volume_at, system = 0, ""
    for place, interval, line in lines:
        if found := _SYSTEM.search(line):
            system = found[1]
        words = line.split()
        if {"RESP", "IOSQ"} <= set(words):
            columns = [word for word in words[words.index("RESP") :] if word not in ("AVG", "TIME")]
            volume_at = max(line.find("VOL"), 0)
        elif "RPT VERSION" in line or "CACHE" in "".join(words)[:6]:
            columns = []
        elif columns and "OFFLINE" in words:
            reading.leave_out(place, "no I/O")
        elif columns and (at := _rate_position(words)):
            named = list(re.finditer(r"\S+", line))[:at]
            volume = min(named, key=lambda word: abs(word.start() - volume_at))[0]
            times = _times(columns, words[at + 1 :])
            if volume in ("LCU", "SG", "TOTAL") or "LCU" in words[:at]:
                reading.leave_out(place, "a total of other rows")
            elif times is None:
                reading.leave_out(place, "its times are missing, or do not add up to its response")
            else:
                rate = printed(words[at].rstrip("S")) or 0
                yield DeviceActivity(place, RMF, interval, volume, rate, times, system)
        elif columns and any(word.startswith("339") for word in words):
            reading.leave_out(place, "its times are missing, or do not add up to its response")


def _rate_position(words: Sequence[str]) -> int:
    """The first of two decimals in a row: a number of aliases is followed by an LCU."""
    is_decimal = [bool(_DECIMAL.fullmatch(word)) for word in words]
    return next((at for at in range(1, len(words) - 1) if all(is_decimal[at : at + 2])), 0)


def _times(columns: Sequence[str], words: Sequence[str]) -> dict[str, float] | None:
    """The interrupt delay is blank where it is not measured. The sum shows whether it is."""
    readings = []
    for names in (columns, [name for name in columns if name != "INT"]):
        # CONN also heads a percentage, further on.
        cells = dict(reversed(list(zip(names, words, strict=False))))
        amounts = {metric: printed(cells.get(name, "")) for name, metric in _TIMES.items()}
        times = {metric: amount for metric, amount in amounts.items() if amount is not None}
        if len(times) == len(_TIMES):
            gap = abs(times["io_response_ms"] - sum(times[part] for part in PARTS))
            if gap <= _ROUNDING_MS + _ROUNDING_SHARE * times["io_response_ms"]:
                readings.append((gap, times))
    return min(readings, key=lambda reading: reading[0])[1] if readings else None


@dataclass
class _CacheBlock:
    place: str
    interval: str
    kind: str
    name: str
    requests: list[list[float]] = field(default_factory=list)
    tracks: dict[str, float] | None = None  # by category, once the block of misses has begun
    details: dict[str, float] = field(default_factory=dict)

    def take(self, place: str, line: str) -> None:
        if "CACHE MISSES" in line:
            self.tracks = {}
        elif row := _CATEGORY.match(line):
            figures = _figures(row[2].split())
            if self.tracks is not None:
                self.tracks[row[1]] = sum(figures[4:5])
            elif len(figures) < 5 or figures[2] > figures[0]:
                raise InputError(f"{place}: expected the count, rate, hits, rate and hit ratio.")
            else:
                self.requests.append(figures)
        elif self.requests:
            for found in _READ_FIGURES.finditer(line):
                match _figures(found[1].split()):
                    case [response_ms, size, _] if response_ms:
                        self.details |= {"disk_response_ms": response_ms, "stage_kb": size / 1e3}
                    case [size, _] if size:
                        self.details["transfer_kb"] = size / 1024

    def activity(self) -> CacheActivity:
        if self.tracks and (staged := sum(self.tracks.values())):
            self.details["sequential_stage_pct"] = 100 * self.tracks.get("SEQUENTIAL", 0) / staged
        reads = sum(row[1] for row in self.requests)
        hits = sum(row[1] * row[2] / row[0] for row in self.requests if row[0])
        writes = sum(sum(row[6:7]) for row in self.requests)
        where = self.place, RMF, self.interval, self.name
        return CacheActivity(*where, reads, hits, writes, self.details, self.kind == "SSID")


def _figures(words: Sequence[str]) -> list[float]:
    """Up to the first word of a block that is printed alongside."""
    figures = []
    for word in words:
        amount = 0 if is_absent(word) else printed(word)
        if amount is None:
            break
        figures.append(amount)
    return figures


def _caches(lines: Sequence[_Line], reading: Reading) -> Iterator[CacheActivity]:
    blocks: list[_CacheBlock] = []
    subject = ("SSID", "")
    for place, interval, line in lines:
        if found := _SUBJECT.search(line):
            subject = found[1], found[2]
        if "READ I/O REQUESTS" in line:
            blocks.append(_CacheBlock(place, interval, *subject))
        elif blocks:
            blocks[-1].take(place, line)
    has_subsystems = any(block.kind == "SSID" for block in blocks)
    for block in blocks:
        if block.kind == "VOLSER" and has_subsystems:
            reading.leave_out(
                block.place, "a volume's cache activity, which its subsystem includes"
            )
        else:
            yield block.activity()
