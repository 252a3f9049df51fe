"""Random scans and utilities at the default precision, beside simulations of every page.

    python -m ci.benchmarks.precision [--points 400] [--seed 7]

It lists those whose elapsed times differ by more than 3 %.
"""

import argparse
import random
import statistics
from concurrent.futures import ProcessPoolExecutor

from ci.benchmarks.simulator import timed

from iosweep.formatting import settings_text
from iosweep_model import PARAMETERS, Value, evaluate

TOLERANCE_PCT = 3.0
SCANS = ["table_scan", "table_sampling", "skip_sequential", "index_scan", "range_scan"]
WRITERS = ["load", "reorg", "copy", "recover", "log_write"]
CHOICES: dict[str, list[Value]] = {
    "system": ["z9-ds8000", "zec12-ds8800", "z14-ds8880"],
    "table_pages": [1_000_000, 3_000_000, 8_000_000],
    "page_kb": [4, 4, 8, 32],
    "streams": [1, 1, 2, 4, 8],
    "buffer_pool_gb": [0.002, 0.02, 0.2, 2, 20],
    "cache_gb": [1, 4, 64],
    "nvs_gb": [0.25, 1, 8],
    "cache_state": ["cold", "cold", "warm"],
    "disk_rpm": [7200, 10000, 15000, 0],
    "ranks": [1, 4, 16],
    "raid": [5, 5, 6, 10],
    "sampling_pct": [2, 12, 30, 80],
    "skip_distance": [2, 14, 40],
    "cluster_ratio_pct": [100, 99.9, 99, 95, 80],
    "qualifying_pct": [100, 20, 2],
    "db2_version": [9, 10, 12],
}


def drawn(draw: random.Random) -> dict[str, Value]:
    workload = draw.choice(SCANS + WRITERS)
    acting = (name for name in CHOICES if workload in PARAMETERS[name].workloads)
    return {"workload": workload, **{name: draw.choice(CHOICES[name]) for name in acting}}


def compared(params: dict[str, Value]) -> tuple[float, float, float]:
    """The error in per cent, and the processor time of each way."""
    quick_s, quick = timed(lambda: evaluate(**params), 1)
    full_s, full = timed(lambda: evaluate(**params, precision_pct=0), 1)
    ratio = float(quick.metrics["elapsed_s"]) / float(full.metrics["elapsed_s"])
    return 100 * (ratio - 1), quick_s, full_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=400)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    draw = random.Random(options.seed)
    points, errors, quick_s, full_s = [drawn(draw) for _ in range(options.points)], [], 0.0, 0.0
    with ProcessPoolExecutor() as processes:
        for params, (error, *seconds) in zip(points, processes.map(compared, points), strict=True):
            errors.append(abs(error))
            quick_s, full_s = quick_s + seconds[0], full_s + seconds[1]
            if abs(error) > TOLERANCE_PCT:
                print(f"{error:+6.1f} %  {settings_text(params)}", flush=True)
    within = sum(error <= TOLERANCE_PCT for error in errors)
    print(f"{within} of {len(points)} are within {TOLERANCE_PCT:g} %.")
    print(f"Median error {statistics.median(errors):.2f} %, worst {max(errors):.1f} %.")
    print(f"The default took {quick_s:.0f} s, and every page {full_s:.0f} s.")


if __name__ == "__main__":
    main()
