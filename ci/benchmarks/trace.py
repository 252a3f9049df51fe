"""A long trace's replay and its miss-ratio curve, beside libCacheSim on the same file.

    python -m ci.benchmarks.trace [--requests 100000000] [--pages 10000000] [--pool-gb 1]

It needs `pip install libcachesim`, and 24 bytes of temporary disk for each request. Each
measurement is a process of its own. libCacheSim's Python package has no one-pass curve, so its
curve is an LRU for each size, and the time of one size is shown too.
"""

import argparse
import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from iosweep_model import evaluate
from iosweep_model.traces import TraceFile

CHUNK = 1_000_000
PAGES_PER_GB = 2**18
RECORD = [("time", "<u4"), ("id", "<u8"), ("size", "<u4"), ("next_use", "<i8")]


def write_trace(path: Path, requests: int, pages: int) -> None:
    """In oracleGeneral, which libCacheSim reads fastest. Popularity is Zipf's, at 0.9."""
    import numpy as np

    draw = np.random.default_rng(1)
    with path.open("wb") as file:
        for first in range(0, requests, CHUNK):
            records = np.zeros(min(CHUNK, requests - first), RECORD)
            ranks = (1 + draw.random(len(records)) * (pages**0.1 - 1)) ** 10
            # A large prime scatters the popular pages over the device.
            records["id"] = ranks.astype(np.uint64) * 2_654_435_761 % pages
            records["size"], records["next_use"] = 1, -1
            records.tofile(file)


def replay(path: Path, pool_gb: float) -> list[int]:
    result = evaluate(workload="trace", trace_file=path, buffer_pool_gb=pool_gb, trace_speed=0)
    return [int(result.metrics["pool_misses"])]


def curve(path: Path, sizes: list[int]) -> list[int]:
    _, found = TraceFile(path, path.name).curve("auto", "", 4, 0)
    return [found.misses(size) for size in sizes]


def peer(path: Path, size: int, requests: int) -> list[int]:
    import libcachesim

    reader = libcachesim.TraceReader(str(path), libcachesim.TraceType.ORACLE_GENERAL_TRACE)
    miss_ratio, _ = libcachesim.LRU(size).process_trace(reader)
    return [round(miss_ratio * requests)]


def _timed(work: Callable[..., list[int]], *arguments: object) -> tuple[list[int], float, float]:
    if work is peer:
        import libcachesim  # noqa: F401 - its import is not timed
    started = time.process_time()
    misses = work(*arguments)
    seconds = time.process_time() - started
    # getrusage would include the parent's peak.
    peak_kb = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return misses, seconds, int(peak_kb) / 1024


def measure(
    what: str, requests: int, work: Callable[..., list[int]], *arguments: object
) -> tuple[list[int], float]:
    """The misses, and the processor time."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        misses, seconds, peak_mb = process.submit(_timed, work, *arguments).result()
    rate = requests / seconds / 1e6
    print(f"{what:<42}{seconds:8.1f} s{rate:8.2f} million a second{peak_mb:7.0f} MB", flush=True)
    return misses, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=100_000_000)
    parser.add_argument("--pages", type=int, default=10_000_000, help="that requests choose from")
    parser.add_argument("--pool-gb", type=float, default=1.0)
    parser.add_argument("--sizes", type=int, default=3, help="of libCacheSim's curve")
    options = parser.parse_args()
    requests, pool_pages = options.requests, round(options.pool_gb * PAGES_PER_GB)
    sizes = [max(1, options.pages // 10 ** (step + 1)) for step in range(options.sizes)]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace.bin")
        for count in (requests // 10, requests):
            write_trace(path, count, options.pages)
            replayed, _ = measure(f"replay of {count:,}", count, replay, path, options.pool_gb)
        ours, our_s = measure("curve, every size", requests, curve, path, [pool_pages, *sizes])
        theirs = [
            measure(f"libCacheSim, {size:,} pages", requests, peer, path, size, requests)
            for size in sizes
        ]
    expected = replayed + [misses for (misses,), _ in theirs]
    if ours != expected:
        raise SystemExit(f"The curve's misses are {ours}, and the others' {expected}.")
    their_s = [seconds for _, seconds in theirs]
    print(
        f"The misses agree. The whole curve is {sum(their_s) / our_s:.1f} times as fast as "
        f"libCacheSim's {len(sizes)} sizes, and {min(their_s) / our_s:.1f} times its fastest one."
    )


if __name__ == "__main__":
    main()
