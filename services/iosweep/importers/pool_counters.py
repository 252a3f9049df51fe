"""From a buffer pool's counters to its rates, and to the load that the model can replay."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from iosweep.importers.observation import Observation
from iosweep.importers.reading import Reading
from iosweep_model import PARAMETERS, Value

POOL_STUDY = "pool "


class Counts(NamedTuple):
    getpages: float
    random_getpages: float
    sync_reads: float
    random_sync_reads: float
    prefetch_ios: float
    prefetched_pages: float


@dataclass(frozen=True)
class PoolCounters:
    """A pool at one moment. Those of one `series` count on from each other."""

    place: str
    name: str
    pages: float
    page_kb: int
    counts: Counts
    series: str
    is_cumulative: bool
    system: str = ""
    taken: datetime | None = None
    # Of Db2's own simulation of a larger pool: its extra pages, and the random reads it avoids.
    simulated_pages: float = 0
    avoidable_reads: float = 0


def pool_observations(pools: Iterable[PoolCounters], reading: Reading) -> Iterator[Observation]:
    series: dict[tuple[str, str], list[PoolCounters]] = {}
    for pool in pools:
        if reading.wants(pool.name, pool.place):
            series.setdefault((pool.name, pool.series), []).append(pool)
    for snapshots in series.values():
        for pool, seconds in _intervals(snapshots, reading):
            if pool.counts.getpages and pool.pages:
                yield from _observed(pool, seconds or reading.interval_for(pool.place), reading)
            else:
                reading.leave_out(pool.place, "the pool was idle")


def _intervals(
    snapshots: list[PoolCounters], reading: Reading
) -> Iterator[tuple[PoolCounters, float | None]]:
    """What was counted in each, with its length where that is known."""
    if all(snapshot.taken for snapshot in snapshots):
        snapshots = sorted(snapshots, key=lambda snapshot: snapshot.taken or datetime.min)
    if len(snapshots) == 1:
        if snapshots[0].is_cumulative:
            reading.note(
                "A single snapshot counts from the pool's start, warm-up included, and --interval "
                "must be all of that time. Two snapshots are better: they are subtracted."
            )
        yield snapshots[0], None
    for earlier, later in pairwise(snapshots):
        counts = Counts(*(b - a for a, b in zip(earlier.counts, later.counts, strict=True)))
        # The share that is random is only estimated on Linux, and so may fall.
        if min(counts.getpages, counts.sync_reads, counts.prefetched_pages) < 0:
            reason = "its counters are smaller than the last snapshot's: reset or wrapped"
            reading.leave_out(later.place, reason)
        elif later.pages != earlier.pages:
            reading.leave_out(later.place, "the pool's size changed since the last snapshot")
        else:
            span = (later.taken - earlier.taken) if later.taken and earlier.taken else None
            avoidable = later.avoidable_reads - earlier.avoidable_reads
            interval = replace(later, counts=counts, avoidable_reads=avoidable)
            yield interval, span.total_seconds() if span else None


def _observed(pool: PoolCounters, seconds: float, reading: Reading) -> Iterator[Observation]:
    counts = pool.counts
    hit_ratio = 1 - (counts.sync_reads + counts.prefetched_pages) / counts.getpages
    if hit_ratio < 0:
        reading.note(
            f"{pool.name}: a hit ratio of {100 * hit_ratio:.0f} % is no mistake. More pages were "
            "read than were asked for: that is unused prefetch."
        )
    if counts.prefetched_pages:
        reading.note(
            "Only random getpages and their synchronous reads are compared with the model. "
            "Prefetch is shown, but not fitted."
        )
    facts = {
        "getpages_per_s": counts.getpages / seconds,
        "read_ios_per_s": (counts.sync_reads + counts.prefetch_ios) / seconds,
        "hit_ratio_pct": 100 * hit_ratio,
    }
    yield _random_load(pool, pool.pages, counts.random_sync_reads, seconds, facts, reading)
    if pool.simulated_pages and 0 < pool.avoidable_reads <= counts.random_sync_reads:
        pages = pool.pages + pool.simulated_pages
        reads = counts.random_sync_reads - pool.avoidable_reads
        larger = _random_load(pool, pages, reads, seconds, {}, reading)
        yield replace(larger, label=f"{larger.label} simulated")


def _random_load(
    pool: PoolCounters,
    pages: float,
    reads: float,
    seconds: float,
    facts: dict[str, float],
    reading: Reading,
) -> Observation:
    getpages = max(pool.counts.random_getpages, reads, 1)
    per_tx = _getpages_per_tx(getpages / seconds, reading)
    size_gb = pages * pool.page_kb / 2**20
    params: dict[str, Value] = {"system": pool.system} if pool.system else {}
    params |= {
        "workload": "oltp",
        "page_kb": pool.page_kb,
        "buffer_pool_gb": size_gb,
        "getpages_per_tx": per_tx,
        "arrival_per_s": getpages / seconds / per_tx,
    }
    own = {"random_reads_per_s": reads / seconds, "sync_ios_per_tx": per_tx * reads / getpages}
    return Observation(
        study=POOL_STUDY + pool.name,
        label=f"{size_gb:.4g} GB",
        place=pool.place,
        params=params,
        facts=facts | own,
        checked=("sync_ios_per_tx",),
        is_interval=True,
    )


def _getpages_per_tx(getpages_per_s: float, reading: Reading) -> float:
    if "getpages_per_tx" in reading.settings:
        return float(reading.settings["getpages_per_tx"])
    if "arrival_per_s" in reading.settings:
        return getpages_per_s / float(reading.settings["arrival_per_s"])
    usual = float(PARAMETERS["getpages_per_tx"].default or 1)
    reading.note(
        f"A pool does not count transactions, so each is taken as {usual:g} random getpages. Read "
        "rates do not depend on that. If you know the transactions a second, add arrival_per_s=N."
    )
    return usual
