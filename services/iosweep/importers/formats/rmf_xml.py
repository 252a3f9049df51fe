"""The device and cache reports of RMF's postprocessor, as XML.

Headings vary by release, so a column is the first whose heading has the right words.
"""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from iosweep.importers.numerals import is_absent, printed, required
from iosweep.importers.reading import Reading
from iosweep.importers.source import Source
from iosweep.importers.storage_activity import RMF, Activity, CacheActivity, DeviceActivity
from iosweep_model import InputError

_TIMES = {
    "io_response_ms": r"^(?!.*(cmr|command|sync)).*resp",
    "iosq_ms": r"ios ?q",
    "pend_ms": r"pend",
    "disconnect_ms": r"\bdisc",
    "connect_ms": r"^(?!.*(%|percent)).*\bconn",
}
_RATE = r"activity rate"
_READS, _READ_RATE = r"read.*count", r"^(?!.*(hit|miss)).*read.*rate"
_READ_HITS, _WRITE_RATE = r"^(?!.*(rate|ratio)).*read.*hit", r"^(?!.*(hit|miss|fast)).*write.*rate"
# By the part's name and the variable's: the detail, and what to divide by.
_DETAILS = {
    ("disk activity", "read response time"): ("disk_response_ms", 1),
    ("disk activity", "bytes/req read"): ("stage_kb", 1e3),
    ("host adapter activity", "bytes/req read"): ("transfer_kb", 1024),
}
_LONGEST_HEADING, _MOST_COLUMNS = 100, 100


class _Row:
    def __init__(self, place: str, cells: Mapping[str, str], is_total: bool) -> None:
        self.place, self.cells, self.is_total = place, cells, is_total

    def find(self, pattern: str) -> str | None:
        return next((cell for name, cell in self.cells.items() if re.search(pattern, name)), None)

    def amount(self, pattern: str, meaning: str) -> float:
        cell = self.find(pattern)
        if cell is not None and is_absent(cell):
            return 0
        return required(cell and cell.rstrip("S"), f"{self.place}: {meaning}")


def recognizes(text: str) -> bool:
    return "<ddsml" in text or text.lstrip().startswith("<")


def read(source: Source, reading: Reading) -> Iterator[Activity]:
    root = source.xml()
    reports = [root] if root.tag == "postprocessor" else root.findall("postprocessor")
    if not reports:
        raise InputError(f"{source.name}: is XML, but not a report of RMF's postprocessor.")
    for report in reports:
        if (message := report.find("message")) is not None and report.find("segment") is None:
            raise InputError(
                f"{source.name}: is an error reply of the RMF server, not a report: "
                f"{message.get('id', '')[:20]} {_text(message, 'description')[:200]}."
            )
        title = _text(report, "metric/description")[:_LONGEST_HEADING] or "report"
        start = re.sub(r"\.\d\d$", "", _text(report, "time-data/display-start")).replace("-", " ")
        is_of_system = _text(report, "resource/restype").upper() == "SYSTEM"
        system = _text(report, "resource/resname").upper() if is_of_system else ""
        found: list[Activity] = []
        for number, segment in enumerate(report.findall("segment"), 1):
            place = f"{source.name}: {title} {start}".rstrip() + f", segment {number}"
            found += _devices(segment, place, start, system, reading)
            found += _caches(segment, place, start)
        if not found:
            reading.leave_out(source.name, f"RMF's {title} has no cache or device activity")
        yield from found


def _text(element: Element, path: str) -> str:
    return " ".join((element.findtext(path) or "").split())


def _rows(part: Element, place: str) -> Iterator[_Row]:
    for table in part.findall("table"):
        headings = [
            _text(heading, ".").lower()[:_LONGEST_HEADING]
            for heading in table.findall("column-headers/col")[:_MOST_COLUMNS]
        ]
        for number, row in enumerate(table.findall("row"), 1):
            cells = [_text(cell, ".") for cell in row.findall("col")]
            cells += [""] * (len(headings) - len(cells))  # RMF omits a row's last empty cells
            is_total = row.get("type") == "SUM" or any(
                cell.upper() in ("LCU", "SG", "TOTAL") for cell in cells
            )
            yield _Row(f"{place}, row {number}", dict(zip(headings, cells, strict=False)), is_total)


def _devices(
    segment: Element, place: str, start: str, system: str, reading: Reading
) -> Iterator[DeviceActivity]:
    for row in (row for part in segment.findall("part") for row in _rows(part, place)):
        if row.find(_RATE) is None or row.find(_TIMES["pend_ms"]) is None:
            continue
        if row.is_total:
            reading.leave_out(row.place, "a total of other rows")
        else:
            times = {metric: row.amount(pattern, metric) for metric, pattern in _TIMES.items()}
            volume, rate = row.find("vol") or "", row.amount(_RATE, "activity rate")
            yield DeviceActivity(row.place, RMF, start, volume, rate, times, system)


def _caches(segment: Element, place: str, start: str) -> Iterator[CacheActivity]:
    reads = hits = writes = 0.0
    details, is_found = {}, False
    for part in segment.findall("part"):
        name = _text(part, "name").lower()
        for variable in part.findall("var-list/var"):
            detail = _DETAILS.get((name, _text(variable, "name").lower()))
            if detail and (amount := printed(_text(variable, "value"))):
                details[detail[0]] = amount / detail[1]
        for row in _rows(part, place) if name == "cache subsystem overview" else ():
            if not row.is_total:
                count, rate = row.amount(_READS, "read count"), row.amount(_READ_RATE, "read rate")
                hits += rate * row.amount(_READ_HITS, "read hits") / count if count else 0
                writes += row.amount(_WRITE_RATE, "write rate") if row.find(_WRITE_RATE) else 0
                reads, is_found = reads + rate, True
    if is_found:
        subsystem = "".join(_text(segment, "name").split()[-1:])
        yield CacheActivity(
            place, RMF, start, subsystem, reads, hits, writes, details, is_subsystem=True
        )
