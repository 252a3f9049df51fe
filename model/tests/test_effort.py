"""Stopping early, scaling down and warm states, against simulations that take no short cut."""

import _thread
import signal
import threading

import pytest

from iosweep_model import WORKLOADS, InputError, evaluate

# Each is many times longer than what the default precision simulates.
LONG = [
    {"workload": "mixed", "table_pages": 2_000_000},
    {"workload": "mixed", "table_pages": 2_000_000, "buffer_pool_gb": 1, "disk_rpm": "15k"},
    {"workload": "skip_sequential"},
    {
        "workload": "table_sampling",
        "protocol": "ficon",
        "sampling_pct": 50,
        "table_pages": 4_000_000,
    },
    {"workload": "table_scan"},
    {"workload": "index_scan", "sampling_pct": 60, "ranks": 1},
    {"workload": "index_scan", "table_pages": 400_000, "page_kb": 32, "cache_gb": 1},
    {
        "workload": "range_scan",
        "table_pages": 400_000,
        "cluster_ratio_pct": 90,
        "buffer_pool_gb": 0.5,
    },
    {"workload": "range_scan", "table_pages": 2_000_000, "buffer_pool_gb": 0.002},
    # What is staged ahead would be pushed out of a shrunken cache.
    {
        "workload": "range_scan",
        "table_pages": 2_000_000,
        "cluster_ratio_pct": 95,
        "qualifying_pct": 20,
        "cache_gb": 1,
        "streams": 2,
        "ranks": 1,
    },
    # A shrunken write cache would hold too few destages for the drives to reorder.
    {"workload": "load", "system": "z9-ds8000", "streams": 8, "ranks": 1, "disk_rpm": "10k"},
    {"workload": "log_write"},
    {"workload": "load", "ranks": 1, "disk_rpm": 5400, "raid": 10, "drives_per_rank": 4},
    {"workload": "reorg"},
    {"workload": "copy"},
    {"workload": "copy", "table_pages": 2_000_000, "streams": 2, "cache_gb": 1},
    {"workload": "recover"},
    {"workload": "oltp", "buffer_pool_gb": 0.5},
    {"workload": "oltp", "arrival_per_s": 800},
    {"workload": "insert", "duration_s": 20},
    {"workload": "order_entry", "system": "linux-ds8000", "duration_s": 100},
    {"workload": "random_io", "read_pct": 70, "threads": 32},
]


@pytest.mark.parametrize("params", LONG, ids=lambda params: " ".join(map(str, params.values())))
def test_the_default_precision_agrees_with_a_full_simulation(params):
    quick, full = evaluate(**params).metrics, evaluate(**params, precision_pct=0).metrics
    assert full["precision_reached_pct"] == 0
    for name in (*WORKLOADS[params["workload"]].headline, "io_count"):
        assert quick[name] == pytest.approx(full[name], rel=0.03), name


def test_a_warm_start_agrees_with_a_full_size_pool_that_the_run_has_filled():
    """The long run turns its 131,072 buffers over ten times, so it measures a plain LRU."""
    params = {
        "workload": "oltp",
        "disk_rpm": "ssd",
        "buffer_pool_gb": 0.5,
        "access_skew": 0.9,
        "update_pct": 0,
    }
    quick = evaluate(**params, precision_pct=3).metrics
    full = evaluate(**params, precision_pct=0, duration_s=100).metrics
    assert full["pool_misses"] > 10 * 131_072
    assert quick["sync_ios_per_tx"] == pytest.approx(full["sync_ios_per_tx"], rel=0.01)


@pytest.mark.parametrize(
    "params",
    [
        {"workload": "table_scan", "table_pages": 10**11},
        {"workload": "table_scan", "table_pages": 10**9, "buffer_pool_gb": 1000},
        {"workload": "index_scan", "table_pages": 10**11},
        {"workload": "copy", "table_pages": 10**11},
        {"workload": "mixed", "table_pages": 10**11},
        {"workload": "random_io", "cache_state": "resident", "duration_s": 86400, "threads": 64},
    ],
    ids=str,
)
def test_too_much_is_refused_in_full_and_answered_by_default(params):
    with pytest.raises(InputError, match="the limit is"):
        evaluate(**params, precision_pct=0)
    assert evaluate(**params).metrics["io_count"] > 0


def test_an_interrupt_stops_a_long_point(request):
    """The timer's thread can only run because the simulator has released the GIL."""
    # A shell starts background jobs with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    timer = threading.Timer(0.3, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        evaluate(
            workload="table_scan",
            table_pages=2 * 10**9,
            buffer_pool_gb=0.1,
            cache_gb=1,
            precision_pct=0,
        )
    timer.join()
