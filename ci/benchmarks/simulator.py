"""The simulator on one core: whole scans, `mixed` points, and its LRU beside libCacheSim's.

    python -m ci.benchmarks.simulator

Times are processor time, and the least of three runs. libCacheSim is the `bench` extra's.
"""

import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from iosweep.spec import load_spec
from iosweep.sweep.plan import Plan
from iosweep_model import Resolver, _engine, evaluate

Answer = TypeVar("Answer")

REFERENCES = 10_000_000
SCANS: list[dict[str, object]] = [
    {"workload": "table_scan"},
    {"workload": "table_scan", "buffer_pool_gb": 64},
    {"workload": "table_sampling", "sampling_pct": 99, "ranks": 1},
    {"workload": "table_sampling", "sampling_pct": 99, "ranks": 1, "protocol": "ficon"},
    {"workload": "table_sampling", "sampling_pct": 50, "ranks": 1, "protocol": "ficon"},
    {"workload": "skip_sequential", "ranks": 1},
    {"workload": "table_scan", "table_pages": 80_000_000},
]


def timed(work: Callable[[], Answer], runs: int = 3) -> tuple[float, Answer]:
    times = []
    for _ in range(runs):
        start = time.process_time()
        answer = work()
        times.append(time.process_time() - start)
    return min(times), answer


def whole_scan(params: dict[str, object]) -> str:
    seconds, result = timed(lambda: evaluate(**params, precision_pct=0))
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    rate = float(result.metrics["pool_misses"]) / seconds / 1e6
    settings = " ".join(f"{name}={value}" for name, value in params.items())
    return f"{seconds:6.2f} s {rate:5.1f} million pages/s {peak_mb:4.0f} MB  {settings}"


def mixed_points() -> str:
    resolver, plan = Resolver(), Plan(load_spec("quickstart"))
    times = [timed(resolver.point(plan[index]).simulate, 1)[0] for index in range(0, len(plan), 5)]
    median_ms, longest_ms = 1e3 * statistics.median(times), 1e3 * max(times)
    return f"quickstart's points: median {median_ms:.1f} ms, longest {longest_ms:.1f} ms"


def lru_beside_libcachesim(capacity: int) -> str:
    """libCacheSim replays its own binary format in C, from a file in the page cache."""
    import libcachesim
    import numpy as np

    pages = np.random.default_rng(1).zipf(1.1, REFERENCES).astype(np.uint64)
    records = np.zeros(
        REFERENCES, [("time", "<u4"), ("id", "<u8"), ("size", "<u4"), ("next", "<i8")]
    )
    records["id"], records["size"] = pages, 1
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "zipf.oracleGeneral.bin")
        records.tofile(path)

        def replay() -> float:
            reader = libcachesim.TraceReader(str(path), libcachesim.TraceType.ORACLE_GENERAL_TRACE)
            return float(libcachesim.LRU(capacity).process_trace(reader)[0])

        their_s, their_ratio = timed(replay)
        our_s, our_misses = timed(
            lambda: _engine.lru_misses(np.fromfile(path, records.dtype)["id"].copy(), capacity)
        )
    if abs(their_ratio * REFERENCES - our_misses) > 1:
        raise SystemExit(f"The misses differ: {our_misses} against {their_ratio * REFERENCES}.")
    ours, theirs = REFERENCES / our_s / 1e6, REFERENCES / their_s / 1e6
    return (
        f"LRU of {capacity:,} pages: {ours:.1f} million references/s, "
        f"libCacheSim {theirs:.1f}: {ours / theirs:.1f} times"
    )


def main() -> None:
    # A process each, so that each has a peak memory of its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        for line in processes.map(whole_scan, SCANS):
            print(line, flush=True)
    print(mixed_points())
    for capacity in (10_000, 1_000_000):
        print(lru_beside_libcachesim(capacity))


if __name__ == "__main__":
    main()
