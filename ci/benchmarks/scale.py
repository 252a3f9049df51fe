"""How a sweep scales on PostgreSQL and a private Ray: `python -m ci.benchmarks.scale`.

Each case has new databases and a driver in a process of its own. The store already holds another
sweep, so every point is looked up in the cache, and misses. The peer is a bare loop over the same
points, with no Ray, store or MLflow.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import Any

import psutil
import psycopg
from ci.fixtures.postgres_server import PostgresServer

from iosweep_model import Resolver, Value

NEAR_FREE: dict[str, Value] = {
    "workload": "table_scan",
    "table_pages": 100,
    "cache_state": "resident",
}
SLOW_POINT_S = 0.025
SINGLE_BATCHES = 2000

Figures = dict[str, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=100_000, help="near-free, in summary")
    parser.add_argument("--large", type=int, default=1_000_000, help="the same; 0 leaves one out")
    parser.add_argument("--tracked", type=int, default=100_000, help="near-free, fully tracked")
    parser.add_argument("--slow", type=int, default=4000, help="25 ms points, fully tracked")
    parser.add_argument("--drive", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.drive:
        drive_case(**json.loads(options.drive))
        return

    bare_s = bare_loop_s(NEAR_FREE, 5000)
    print(
        f"{os.cpu_count()} processors. A bare loop takes {bare_s * 1e6:.0f} us a near-free point."
    )
    results = {}
    with PostgresServer(durable=True) as server:
        for case, track in (("small", "summary"), ("large", "summary"), ("tracked", "all")):
            if points := getattr(options, case):
                results[case] = measure(server, NEAR_FREE, points, track)
                report(f"{points:,} near-free points, --track {track}", results[case], bare_s)
        if options.slow:
            base = slow_point()
            results["slow"] = measure(server, base, options.slow, "all")
            report(f"{options.slow:,} points of {base}", results["slow"], bare_loop_s(base, 20))

    if {"small", "large"} <= results.keys():
        small, large = results["small"], results["large"]
        print("\nFrom the small sweep to the large")
        print(
            f"  time per point after start-up  x{small['steady_rate'] / large['steady_rate']:.2f}"
        )
        print(f"  driver's peak memory           x{large['peak_mb'] / small['peak_mb']:.2f}")
    if figures := results.get("large") or results.get("small"):
        report_capacity(figures["driver_s_per_point"], figures["driver_s_per_batch"])


def bare_loop_s(base: dict[str, Value], points: int) -> float:
    resolver = Resolver()
    resolver.point(base).simulate()
    started = time.process_time()
    for seed in range(points):
        resolver.point({**base, "seed": seed}).simulate()
    return (time.process_time() - started) / points


def slow_point() -> dict[str, Value]:
    """A scan of as many pages as take 25 ms on this machine."""
    pages = 100_000
    for _ in range(4):
        base: dict[str, Value] = {
            "workload": "skip_sequential",
            "precision_pct": 0.0,
            "table_pages": pages,
        }
        pages = round(pages * min(10, SLOW_POINT_S / bare_loop_s(base, 10)))
    return base


def measure(server: PostgresServer, base: dict[str, Value], points: int, track: str) -> Figures:
    case = json.dumps({"base": base, "points": points, "track": track})
    store_url = server.new_database()
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "IOSWEEP_HOME": home,
            "IOSWEEP_DATABASE_URL": store_url,
            "MLFLOW_TRACKING_URI": server.new_database(),
            "RAY_ADDRESS": "",
        }
        earlier = [f"{name}={value}" for name, value in NEAR_FREE.items()]
        first_sweep = [sys.executable, "-m", "iosweep", "run", *earlier, "seed=0"]
        subprocess.run(first_sweep, env=environment, check=True, capture_output=True)
        driver = [sys.executable, "-m", "ci.benchmarks.scale", "--drive", case]
        said = subprocess.run(driver, env=environment, check=True, stdout=subprocess.PIPE).stdout
    with psycopg.connect(store_url) as connection:
        ((size,),) = connection.execute("SELECT pg_total_relation_size('store_results')")
    return {**json.loads(said), "store_bytes_per_point": size / points}


def drive_case(base: dict[str, Value], points: int, track: str) -> None:
    from iosweep.spec import load_spec
    from iosweep.store import open_store
    from iosweep.sweep.batch import Job
    from iosweep.sweep.creation import create_sweep
    from iosweep.sweep.driver import drive
    from iosweep.sweep.scheduler import Scheduler
    from iosweep.sweep.workers import Workers

    speeds = [speed / 10 for speed in range(1, 11)]
    seeds = {"from": 1, "to": points // len(speeds), "step": 1}
    spec = load_spec({"base": base, "sweep": {"processor_speed": speeds, "seed": seeds}})
    warm: dict[str, Any] = {}

    with Workers() as workers, open_store() as store:
        workers.always_ray = True
        sweep = create_sweep(store, spec, track=track)

        def note_the_end_of_start_up(stage: str, count: int, total: int) -> None:
            """Ray has delivered, and MLflow has been loaded and has the experiment."""
            if not warm and stage == "Simulating" and count and store.refresh(sweep).experiment_id:
                warm.update(clocks(), count=count)

        ending = drive(store, sweep, workers, note_the_end_of_start_up)
        end = clocks()
        assert ending.sweep.done == sweep.points and ending.tracked and not ending.sweep.cached
        assert warm, "The sweep was over before start-up was: give it more points."
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

        scheduler = Scheduler(workers, Job.of(NEAR_FREE, ("seed",), ()), largest_batch=1)
        singles = ((seed, {"seed": seed}) for seed in range(SINGLE_BATCHES))
        before = time.process_time()
        for _ in scheduler.run(singles, lambda: SINGLE_BATCHES):
            pass
        batch_s = (time.process_time() - before) / SINGLE_BATCHES

    steady = sweep.points - warm["count"]
    total_s = end["wall"] - psutil.Process().create_time()
    simulator_s = ending.effort.simulator_cpu_s / sweep.points
    figures = {
        "total_s": total_s,
        "rate": sweep.points / total_s,
        "steady_rate": steady / (end["wall"] - warm["wall"]),
        "peak_mb": peak * (1 if sys.platform == "darwin" else 1024) / 1e6,
        "simulator_s_per_point": simulator_s,
        "all_s_per_point": (end["all"] - warm["all"]) / steady,
        "driver_s_per_point": (end["driver"] - warm["driver"]) / steady,
        "driver_s_per_batch": batch_s,
    }
    print(json.dumps(figures))


def clocks() -> Figures:
    """`all` is the processor time of the driver, Ray, the tracker and PostgreSQL, dead or alive."""
    total = 0.0
    for process in psutil.Process(os.getppid()).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return {"wall": time.time(), "driver": time.process_time(), "all": total}


def report(title: str, figures: Figures, bare_s: float) -> None:
    all_s, simulator_s = figures["all_s_per_point"], figures["simulator_s_per_point"]
    print(
        f"\n{title}\n"
        f"  in all           {figures['total_s']:.1f} s, {figures['rate']:,.0f} points a second\n"
        f"  after start-up   {figures['steady_rate']:,.0f} points a second\n"
        f"  CPU a point      {all_s * 1e3:.3f} ms, {all_s / bare_s:.2f} times the bare loop's\n"
        f"    simulator      {simulator_s * 1e3:.3f} ms, {simulator_s / all_s:.1%}\n"
        f"    driver         {figures['driver_s_per_point'] * 1e3:.3f} ms\n"
        f"  driver's peak    {figures['peak_mb']:.0f} MB\n"
        f"  store            {figures['store_bytes_per_point']:.0f} bytes a point",
        flush=True,
    )


def report_capacity(point_s: float, batch_s: float) -> None:
    from iosweep.sweep.scheduler import BATCH_S

    per_worker = point_s / SLOW_POINT_S + batch_s / BATCH_S
    print(
        f"\nThe driver spends {point_s * 1e6:.0f} us a point and {batch_s * 1e3:.2f} ms a batch, "
        f"so one processor of it can feed about {1 / per_worker:,.0f} workers at 25 ms a point."
    )


if __name__ == "__main__":
    main()
