"""RMF's overview records as a table: a row for each interval, or for each volume in it."""

from collections.abc import Collection, Iterator

from iosweep.importers.reading import Reading
from iosweep.importers.storage_activity import RMF, Activity, CacheActivity, DeviceActivity
from iosweep.importers.table import Row, Table
from iosweep_model import InputError

_TIMES = {
    "drtavg": "io_response_ms",
    "dqtavg": "iosq_ms",
    "dptavg": "pend_ms",
    "ddtavg": "disconnect_ms",
    "dctavg": "connect_ms",
}
_TIME_COLUMNS = ("date", "time", "date/time", "date_time", "timestamp")
_SYSTEM_COLUMNS = ("system", "sysid")
_VOLUME_COLUMNS = ("volume", "volser", "volume_serial", "device", "ssid")


def recognizes(columns: Collection[str]) -> bool:
    return any(name in columns for name in ("dart", "readrate", *_TIMES))


def read(table: Table, reading: Reading) -> Iterator[Activity]:
    table.require(*(("readrate", "readhits") if "readrate" in table.columns else ("dart",)))
    is_by_volume = any(column in table.columns for column in _VOLUME_COLUMNS)
    places: dict[tuple[str, ...], str] = {}
    for number, row in enumerate(table.rows, 1):
        interval = row.joined(*_TIME_COLUMNS) or ("" if is_by_volume else f"row {number}")
        name = row.joined(*_VOLUME_COLUMNS)
        if row.cells.keys().isdisjoint(("dart", "readrate")):
            reading.leave_out(row.place, "it has no rate")
        else:
            # Rows of one interval are added up, which would be wrong for two of one volume.
            key = interval, name, row.joined(*_SYSTEM_COLUMNS)
            if (first := places.setdefault(key, row.place)) != row.place:
                raise InputError(
                    f"{row.place}: has the time and volume of {first}. Tell them apart in "
                    "DATE, TIME, VOLUME or SYSTEM columns."
                )
            yield from _activities(row, interval, name)


def _activities(row: Row, interval: str, name: str) -> Iterator[Activity]:
    if "dart" in row.cells:
        times = {metric: row.amount(key) for key, metric in _TIMES.items() if key in row.cells}
        system = row.joined(*_SYSTEM_COLUMNS).upper()
        yield DeviceActivity(row.place, RMF, interval, name, row.amount("dart"), times, system)
    if "readrate" in row.cells:
        reads, hits = row.amount("readrate"), row.amount("readhits")
        if hits > reads:
            raise InputError(f"{row.place}: READHITS is more than READRATE. Both are per second.")
        writes = row.amount("writrate") if "writrate" in row.cells else 0
        details = {"disk_response_ms": row.amount("diskresp")} if "diskresp" in row.cells else {}
        yield CacheActivity(row.place, RMF, interval, name, reads, hits, writes, details)
