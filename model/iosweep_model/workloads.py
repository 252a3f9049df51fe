"""The workloads, each with the traits that decide which parameters and metrics apply to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from iosweep_model.declarations import Value

Trait = Literal[
    "pool",  # reads pages through a buffer pool
    "finite",  # works through `table_pages` pages and ends
    "transactions",  # runs transactions
    "steady",  # runs under a closed or an open load, with no end of its own
    "writes",
]


@dataclass(frozen=True)
class Workload:
    """`headline` names the metrics that an engineer looks at first, the main one leading."""

    name: str
    help: str
    traits: tuple[Trait, ...]
    headline: tuple[str, ...]
    defaults: Mapping[str, Value] = field(default_factory=dict)


_SCAN_HEADLINE = ("elapsed_s", "throughput_mb_s", "io_response_ms")
_TRANSACTION_HEADLINE = ("tx_per_s", "tx_response_ms", "cpu_per_tx_ms")

WORKLOADS: Mapping[str, Workload] = {
    workload.name: workload
    for workload in (
        Workload(
            "mixed",
            "Transactions, a list-prefetch query and a sampled RUNSTATS, all at once.",
            ("pool", "finite", "transactions", "steady", "writes"),
            ("tx_per_s", "tx_response_ms", "query_s", "runstats_s"),
            {"cache_state": "warm", "threads": 4, "base_cpu_per_tx_ms": 1.0},
        ),
        Workload(
            "skip_sequential",
            "List prefetch of one page in `skip_distance`, in ascending order.",
            ("pool", "finite"),
            _SCAN_HEADLINE,
        ),
        Workload(
            "table_sampling",
            "RUNSTATS with page sampling: each page is read with probability `sampling_pct`.",
            ("pool", "finite"),
            _SCAN_HEADLINE,
        ),
        Workload(
            "index_scan",
            "A scan of `sampling_pct` of a disorganized index, whose leaves lie in random order.",
            ("pool", "finite"),
            _SCAN_HEADLINE,
            {"table_pages": 336_000},
        ),
        Workload(
            "range_scan",
            "Rows fetched through the clustering index of a table that may need a REORG.",
            ("pool", "finite"),
            ("elapsed_s", "cpu_s", "io_response_ms"),
        ),
        Workload(
            "table_scan",
            "Sequential prefetch of a whole table.",
            ("pool", "finite"),
            _SCAN_HEADLINE,
        ),
        Workload(
            "log_write",
            "The active log, written as fast as it will go.",
            ("finite", "writes"),
            _SCAN_HEADLINE,
        ),
        Workload(
            "load",
            "The LOAD utility: format writes of a new table.",
            ("finite", "writes"),
            _SCAN_HEADLINE,
        ),
        Workload(
            "reorg",
            "The REORG utility: unload and sort a table, reload it, and build its indexes.",
            ("finite", "writes"),
            ("elapsed_s", "cpu_s", "throughput_mb_s"),
        ),
        Workload(
            "copy",
            "The COPY utility: read a table and write its image copy.",
            ("finite", "writes"),
            _SCAN_HEADLINE,
        ),
        Workload(
            "recover",
            "The RECOVER utility's restore: read an image copy and format-write the table.",
            ("finite", "writes"),
            _SCAN_HEADLINE,
        ),
        Workload(
            "oltp",
            "Transactions that read and update pages at random, with skew, and commit.",
            ("pool", "transactions", "steady", "writes"),
            _TRANSACTION_HEADLINE,
            {"cache_state": "warm"},
        ),
        Workload(
            "insert",
            "Concurrent inserts into one indexed table, limited by log writes and index splits.",
            ("transactions", "steady", "writes"),
            _TRANSACTION_HEADLINE,
            {"cache_state": "warm", "base_cpu_per_tx_ms": 0.15},
        ),
        Workload(
            "order_entry",
            "The five transactions of a wholesale supplier, over tables and indexes of many sizes.",
            ("pool", "transactions", "steady", "writes"),
            _TRANSACTION_HEADLINE,
            {"cache_state": "warm"},
        ),
        Workload(
            "random_io",
            "Random reads and writes with no buffer pool, as fio makes them.",
            ("steady", "writes"),
            ("iops", "io_response_ms", "throughput_mb_s"),
        ),
        Workload(
            "trace",
            "The page or block trace in `trace_file`, with each request as a transaction.",
            ("pool", "writes"),
            ("tx_response_ms", "pool_hit_ratio", "elapsed_s"),
        ),
    )
}

EVERY = frozenset(WORKLOADS)


def having(trait: Trait) -> frozenset[str]:
    """The names of the workloads with this trait."""
    return frozenset(name for name, workload in WORKLOADS.items() if trait in workload.traits)
