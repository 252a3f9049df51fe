"""Data set I/O statistics of SMF record 42, subtype 6, as a table under IBM's field names."""

from collections.abc import Collection, Iterator

from iosweep.importers.reading import Reading
from iosweep.importers.storage_activity import SMF, Activity, CacheActivity, DeviceActivity
from iosweep.importers.table import Row, Table
from iosweep_model import InputError

# Each time is S42DS?1U in microseconds, and S42DSIO? in units of 128 of them.
_LETTERS = {
    "io_response_ms": "r",
    "iosq_ms": "q",
    "pend_ms": "p",
    "disconnect_ms": "d",
    "connect_ms": "c",
}
_MS_PER_UNIT = 0.128
_CACHE_COLUMNS = ("s42dscnd", "s42dshts", "s42dswcn", "s42dswhi")


def recognizes(columns: Collection[str]) -> bool:
    return any(column.startswith("s42ds") for column in columns)


def read(table: Table, reading: Reading) -> Iterator[Activity]:
    table.require("s42dsion")
    if not {"s42dsr1u", "s42dsior_ms"} & set(table.columns):
        table.require("s42dsior")
        reading.note("S42DSIOR and its parts are taken in units of 128 µs, as SMF records them.")
    if "time" not in table.columns:
        reading.note("With no TIME column, all SMF rows are taken as one interval.")
    for row in table.rows:
        seconds = row.amount("interval") if "interval" in row.cells else 0
        seconds = seconds or reading.interval_for(row.place)
        where = row.place, SMF, row.joined("date", "time"), row.joined("s42dsnam", "dsname")
        yield DeviceActivity(*where, row.count("s42dsion") / seconds, _times(row))
        if all(column in row.cells for column in _CACHE_COLUMNS):
            requests, hits, writes, write_hits = (row.count(name) for name in _CACHE_COLUMNS)
            reads, read_hits = requests - writes, hits - write_hits
            if not 0 <= read_hits <= reads:
                raise InputError(f"{row.place}: its cache hits do not agree with its candidates.")
            if requests:
                yield CacheActivity(
                    *where, reads / seconds, read_hits / seconds, writes / seconds, {}
                )


def _times(row: Row) -> dict[str, float]:
    times = {}
    for metric, letter in _LETTERS.items():
        coarse = f"s42dsio{letter}"
        if f"s42ds{letter}1u" in row.cells:
            times[metric] = row.count(f"s42ds{letter}1u") / 1000
        elif f"{coarse}_ms" in row.cells:
            times[metric] = row.amount(f"{coarse}_ms")
        elif coarse in row.cells:
            units = row.amount(coarse)
            if not units.is_integer():
                raise InputError(
                    f"{row.place}: {coarse.upper()} has a fraction, so it is no longer in SMF's "
                    f"units of 128 µs. If it is in milliseconds, name it {coarse.upper()}_MS."
                )
            times[metric] = units * _MS_PER_UNIT
    return times
