"""Rows of Db2 for Linux's MON_GET_BUFFERPOOL. docs/calibration.md gives the query."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime

from iosweep.importers.observation import PAGE_SIZES_KB
from iosweep.importers.pool_counters import Counts, PoolCounters
from iosweep.importers.reading import Reading
from iosweep.importers.table import Row, Table
from iosweep_model import InputError

_KINDS = ("data", "index", "xda", "col", "temp_data", "temp_index", "temp_xda", "temp_col")
_TIME_COLUMNS = ("snapshot_time", "snapshot_timestamp", "timestamp", "time")
_TIMESTAMP = re.compile(r"(\d{4})-(\d\d)-(\d\d)[-T ](\d\d?)[.:](\d\d)(?:[.:](\d\d)[.,\dZ]*)?", re.A)


def recognizes(columns: Collection[str]) -> bool:
    return "pool_data_l_reads" in columns


def read(table: Table, reading: Reading) -> Iterator[PoolCounters]:
    table.require("bp_name", "pool_data_p_reads")
    size_column = "npages" if "bp_cur_buffsz" not in table.columns else "bp_cur_buffsz"
    if size_column not in table.columns and "buffer_pool_gb" not in reading.settings:
        table.require("bp_cur_buffsz")
    if "pagesize" not in table.columns and "page_kb" not in reading.settings:
        reading.note("There is no PAGESIZE column, so pages are taken as 4 KB. Else add page_kb=N.")
    for row in table.rows:
        name, member = row.cells.get("bp_name", ""), row.cells.get("member", "0")
        if name.upper().startswith("IBMSYSTEMBP"):
            reading.leave_out(row.place, "one of Db2's hidden pools")
            continue
        page_kb = _page_kb(row, reading)
        given_pages = float(reading.settings.get("buffer_pool_gb", 0)) * 2**20 / page_kb
        yield PoolCounters(
            place=row.place,
            name=name.upper() + ("" if member == "0" else f" member {member}"),
            pages=given_pages or row.count(size_column),
            page_kb=page_kb,
            counts=_counts(row, table.columns),
            series="monitor",
            is_cumulative=True,
            system="linux-ds8000",
            taken=_taken(row),
        )


def _counts(row: Row, columns: Collection[str]) -> Counts:
    def total(pattern: str) -> float:
        return sum(row.count(name) for name in map(pattern.format, _KINDS) if name in columns)

    logical, prefetched = total("pool_{}_l_reads"), total("pool_async_{}_reads")
    sync_reads = total("pool_{}_p_reads") - prefetched
    if sync_reads < 0:
        raise InputError(f"{row.place}: has more asynchronous reads than physical reads.")
    # Db2 does not say which getpages were random. Each prefetched page is taken to be used once.
    prefetch_ios = total("pool_async_{}_read_reqs")
    return Counts(logical, logical - prefetched, sync_reads, sync_reads, prefetch_ios, prefetched)


def _page_kb(row: Row, reading: Reading) -> int:
    if "pagesize" not in row.cells:
        return int(reading.settings.get("page_kb", 4))
    size_kb = row.count("pagesize") / 1024
    if size_kb not in PAGE_SIZES_KB:
        raise InputError(f"{row.place}: pagesize: expected 4096, 8192, 16384 or 32768.")
    return int(size_kb)


def _taken(row: Row) -> datetime | None:
    text = next((row.cells[column] for column in _TIME_COLUMNS if column in row.cells), None)
    if text is None:
        return None
    try:
        match = _TIMESTAMP.fullmatch(text)
        year, month, day, hour, minute, second = map(int, match.groups("0") if match else ())
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise InputError(
            f"{row.place}: {text[:40]!r} is not a time as Db2 writes it, 2025-03-31-14.00.00. "
            "Write it so, or remove the column and give --interval."
        ) from None
