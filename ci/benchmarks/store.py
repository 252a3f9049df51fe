"""What storing a result costs as the store grows, beside plain INSERTs of the same rows.

    python -m ci.benchmarks.store [--points 1000000] [--sqlite]

It leaves out Ray and the simulator. Each batch is first looked up in the cache, and misses.
"""

import argparse
import random
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ci.fixtures import made_up
from ci.fixtures.postgres_server import PostgresServer
from sqlalchemy import Column, MetaData, Table, insert

from iosweep.analysis.export import write_csv, write_parquet
from iosweep.analysis.query import ResultQuery
from iosweep.store import BatchBuilder, Store, Sweep, open_store, tables
from iosweep_model import Result, evaluate

BATCH = 1000
PEER_BATCHES = 5


@contextmanager
def empty_store(sqlite: bool) -> Iterator[Store]:
    if sqlite:
        with tempfile.TemporaryDirectory() as folder, open_store(f"sqlite:///{folder}/s") as store:
            yield store
    else:
        with PostgresServer(durable=True) as server, open_store(server.url()) as store:
            yield store


def microseconds(work: Callable[[], object], rows: int) -> tuple[float, float]:
    """Elapsed, and of this process's CPU, for each row."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return (time.perf_counter() - wall) / rows * 1e6, (time.process_time() - cpu) / rows * 1e6


def fill(store: Store, sweep: Sweep, result: Result) -> list[tuple[float, float]]:
    """The cost of each batch's look-up and write."""
    writer, draw, costs = store.acquire(sweep), random.Random(1), []
    for first in range(0, sweep.points, BATCH):
        builder, keys = BatchBuilder(sweep.axes), [draw.randbytes(16) for _ in range(BATCH)]
        for index, key in enumerate(keys, first):
            builder.add(index, key, {**result.params, "seed": index}, result.metrics)
        batch = builder.finish()
        costs.append(microseconds(lambda: (store.cached(keys), writer.write(batch)), BATCH))  # noqa: B023
    writer.release("done")
    return costs


def insert_plainly(store: Store, result: Result) -> None:
    """As SQLAlchemy's manual has it: many flat rows a statement, here without even an index."""
    row = {**result.params, **result.metrics}
    flat = Table("flat", MetaData(), *(Column(name, tables.results.c[name].type) for name in row))
    for _ in range(PEER_BATCHES):
        with store.database.writing() as connection:
            flat.create(connection, checkfirst=True)
            connection.execute(insert(flat), [row] * BATCH)


def report(what: str, costs: list[tuple[float, float]]) -> float:
    wall, cpu = (sum(each) / len(costs) for each in zip(*costs, strict=True))
    print(f"{what:<28}{wall:7.1f} us a row, {cpu:6.1f} us of it this process's CPU", flush=True)
    return wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=1_000_000)
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    points = max(10, options.points // BATCH) * BATCH
    result = evaluate(workload="table_scan", table_pages=100)

    with empty_store(options.sqlite) as store:
        sweep = made_up.queued(store, made_up.seeds(points))
        costs = fill(store, sweep, result)
        early = report(f"first {points // 10:,} rows", costs[: len(costs) // 10])
        overall = report(f"all {points:,} rows", costs)
        peer_cost = microseconds(lambda: insert_plainly(store, result), PEER_BATCHES * BATCH)
        peer = report("plain INSERTs", [peer_cost])
        print(f"growth {overall / early - 1:+.0%}; {peer / overall:.1f} times the INSERTs' rate")
        query = ResultQuery(store, sweep)
        with Path("/dev/null").open("wb") as nowhere:
            report("CSV export", [microseconds(lambda: write_csv(query, nowhere), points)])
            report("Parquet export", [microseconds(lambda: write_parquet(query, nowhere), points)])
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
