"""`iostat -x`, as text or JSON. Its columns differ by version, so they are found by name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from iosweep.importers.numerals import required
from iosweep.importers.observation import (
    ONE_DRIVE_NOTE,
    ONE_LINUX_DRIVE,
    Observation,
    nearest_page_kb,
)
from iosweep.importers.reading import Reading
from iosweep.importers.source import Source
from iosweep_model import InputError

_HEADER = re.compile(r"\bdevice:?[ \t]+(?:tps|r/s|rrqm/s)\b|%util[ \t]+device\b|r_await", re.I)
_PARTITION = re.compile(r"(.*\d)p\d{1,3}|(.*[a-z])\d{1,3}")
_NOT_A_DISK = re.compile(r"(?:loop|ram|zram|sr|scd|fd)\d+")
_KB_BY_UNIT = {"kb": 1, "mb": 1024, "sec": 0.5}
_LEAST_IOS_PER_S = 1
_LARGEST_RANDOM_KB = 64
_LOOKS_FULL_PCT = 90


@dataclass(frozen=True)
class _Device:
    place: str
    cells: dict[str, object]

    def amount(self, column: str) -> float:
        return required(self.cells.get(column), f"{self.place}: {column}")

    def kb_per_s(self, direction: str) -> float:
        for unit, kb in _KB_BY_UNIT.items():
            if (column := f"{direction}{unit}/s") in self.cells:
                # --human prints 1.2k for 1.2 kB, whatever the column's unit.
                is_human = str(self.cells[column])[-1:].isalpha()
                return self.amount(column) * (1e-3 if is_human else kb)
        return 0


_Interval = dict[str, _Device]


def recognizes(text: str) -> bool:
    return '"sysstat"' in text or bool(_HEADER.search(text))


def read(source: Source, reading: Reading) -> Iterator[Observation]:
    is_json = '"sysstat"' in source.text
    intervals = list(_json_intervals(source) if is_json else _text_intervals(source, reading))
    if len(intervals) == 1:
        reading.note(
            "iostat's first report covers the time since boot, unless it ran with -y. "
            "`iostat -x 60 10` under load says more."
        )
    if not {"ranks", "drives_per_rank"} & reading.settings.keys():
        reading.note(ONE_DRIVE_NOTE)
    for number, devices in enumerate(intervals, 1):
        for name, device in devices.items():
            partition = _PARTITION.fullmatch(name)
            if partition and (partition[1] or partition[2]) in devices and not reading.only:
                reading.leave_out(device.place, "a partition, whose I/O its disk's row includes")
            elif _NOT_A_DISK.fullmatch(name):
                reading.leave_out(device.place, "not a disk")
            elif reading.wants(name, device.place):
                is_since_boot = number == 1 < len(intervals)
                yield from _observed(name, device, f"report {number}", is_since_boot, reading)


def _json_intervals(source: Source) -> Iterator[_Interval]:
    for document in source.json_documents():
        for host in document["sysstat"]["hosts"].items():
            for report in host["statistics"].items():
                yield {
                    str(disk["disk_device"].content): _Device(
                        disk.place, {name.lower(): cell for name, cell in disk.members().items()}
                    )
                    for disk in report["disk"].items()
                }


def _text_intervals(source: Source, reading: Reading) -> list[_Interval]:
    """--pretty splits a report into several tables, and old versions wrap a long name's row."""
    intervals: list[_Interval] = []
    first_header: list[str] = []
    columns: list[str] = []
    wrapped: list[str] = []
    for place, line in source.placed_lines():
        words, wrapped = wrapped + line.lower().split(), []
        names = [word.rstrip(":") for word in words]
        if "device" in (names[0], names[-1]) and any(name.endswith("/s") for name in names):
            columns = [name.removeprefix("%") for name in names]
            first_header = first_header or columns
            if columns == first_header:
                intervals.append({})
        elif "%idle" in words or words[0] in ("linux", "time:") or ":" in "".join(words[:2])[1:-1]:
            columns = []
        elif columns and len(words) == 1 and words[0][0].isalpha():
            wrapped = words
        elif columns and len(words) == len(columns):
            cells: dict[str, object] = {
                column: word.rstrip("%") for column, word in zip(columns, words, strict=True)
            }
            device = intervals[-1].setdefault(str(cells["device"]), _Device(place, {}))
            device.cells.update(cells)
        elif columns:
            reading.leave_out(place, "it does not have the columns of its header")
    return intervals


def _observed(
    name: str, device: _Device, label: str, is_since_boot: bool, reading: Reading
) -> Iterator[Observation]:
    if "r/s" not in device.cells or not {"await", "r_await"} & device.cells.keys():
        raise InputError(f"{device.place}: has no response times. Run iostat with -x.")
    reads, writes = device.amount("r/s"), device.amount("w/s")
    iops = reads + writes
    if not iops:
        reading.leave_out(device.place, "no I/O")
        return
    if "await" in device.cells:
        wait_ms = device.amount("await")
    else:
        wait_ms = (reads * device.amount("r_await") + writes * device.amount("w_await")) / iops
    transfer_kb = (device.kb_per_s("r") + device.kb_per_s("w")) / iops
    in_flight = iops * wait_ms / 1000
    if "util" in device.cells and device.amount("util") >= _LOOKS_FULL_PCT and in_flight < 0.5:
        reading.note(
            f"{name} shows a high %util with less than one I/O in flight. It is not taken as "
            "saturated: %util says nothing of a device that works in parallel."
        )
    params = {
        **ONE_LINUX_DRIVE,
        **({"disk_rpm": 0} if name.startswith("nvme") else {}),
        "page_kb": nearest_page_kb(transfer_kb),
        "arrival_per_s": iops,
        "read_pct": 100 * (reads / iops),
    }
    doubtful = "it covers the time since boot" if is_since_boot else ""
    if iops < _LEAST_IOS_PER_S:
        doubtful = doubtful or "less than one I/O a second"
    if transfer_kb > _LARGEST_RANDOM_KB:
        doubtful = doubtful or f"transfers of over {_LARGEST_RANDOM_KB} KB are not random I/O"
    facts = {
        "reads_per_s": reads,
        "writes_per_s": writes,
        "read_kb_per_s": device.kb_per_s("r"),
        "io_response_ms": wait_ms,
    }
    checked = ("io_response_ms",)
    yield Observation(
        f"iostat {name}", label, device.place, params, facts, checked, doubtful, is_interval=True
    )
