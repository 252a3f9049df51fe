"""What a replay counts, and how long it says that it takes."""

import math
import os
import random
import shutil
import signal
import threading
from collections import OrderedDict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iosweep_model import METRICS, PRESETS, ImpossiblePointError, InputError, Resolver, evaluate
from iosweep_model.traces import TraceFile

ONE_DRIVE = {"ranks": 1, "drives_per_rank": 1}


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    def write(header, rows):
        path = tmp_path_factory.mktemp("trace") / "trace.csv"
        path.write_text("".join(f"{','.join(map(str, row))}\n" for row in [[header], *rows]))
        return path

    return write


def replay(path, **params):
    return evaluate(workload="trace", trace_file=path, **params)


def scattered(count):
    return random.Random(1).sample(range(20_000_000), count)


def plain_lru_misses(references, capacity):
    pool, misses = OrderedDict(), []
    for page in references:
        misses.append(pool.pop(page, True))
        pool[page] = False
        if len(pool) > capacity:
            pool.popitem(last=False)
    return misses


@settings(max_examples=60)
@given(
    requests=st.lists(
        st.tuples(
            st.sampled_from("ab"),
            st.sampled_from("rw"),
            st.integers(0, 400_000) | st.integers(2**64 - 2**20, 2**64 - 2**19),
            st.integers(1, 300_000),
        ),
        min_size=1,
        max_size=80,
    ),
    capacity=st.integers(1, 200),
    page_kb=st.sampled_from([4, 8, 16, 32]),
    warmup=st.integers(0, 79),
    load=st.sampled_from([{"threads": 1}, {"threads": 16}, {"arrival_per_s": 1e6}]),
    system=st.sampled_from(PRESETS),
)
def test_misses_are_those_of_a_plain_lru(write, requests, capacity, page_kb, warmup, load, system):
    path, warmup, size = (
        write("device,op,offset,bytes", requests),
        warmup % len(requests),
        page_kb << 10,
    )
    pages = [
        [(device, page) for page in range(offset // size, (offset + count - 1) // size + 1)]
        for device, _, offset, count in requests
    ]
    references, uncounted = [page for each in pages for page in each], sum(map(len, pages[:warmup]))
    metrics = replay(
        path,
        system=system,
        buffer_pool_gb=f"{capacity * page_kb}KB",
        page_kb=page_kb,
        trace_warmup=warmup,
        **load,
    ).metrics
    _, curve = TraceFile(path, "trace").curve("auto", "", page_kb, warmup)
    assert metrics["pool_requests"] == curve.references == len(references) - uncounted
    for name, pool in (("pool_misses", capacity), ("pool_first_touch_misses", 10**6)):
        expected = sum(plain_lru_misses(references, pool)[uncounted:])
        assert metrics[name] == curve.misses(pool) == expected
    assert all(0 <= value < math.inf for value in metrics.values() if not isinstance(value, str))
    assert all("trace" in METRICS[name].workloads for name in metrics)


def test_a_long_curve_is_exact_at_every_size(write):
    draw = random.Random(2)
    pages = [int(draw.paretovariate(0.3)) % 3000 for _ in range(40_000)]
    _, curve = TraceFile(write("page", zip(pages)), "trace").curve("auto", "", 4, 0)
    for capacity in (1, 2, 63, 64, 65, 1000, 2999):
        assert curve.misses(capacity) == sum(plain_lru_misses(pages, capacity))


def test_a_request_refers_to_every_page_that_it_touches(write):
    metrics = replay(write("offset,size", [(2048, 8192), (4096, 4096)])).metrics
    assert (metrics["pool_requests"], metrics["pool_misses"], metrics["io_count"]) == (4, 3, 1)


def test_first_touches_are_shown_apart(write):
    path = write("page", zip([*range(100)] * 3))
    large, small = replay(path, buffer_pool_gb=1000), replay(path, buffer_pool_gb="200KB")
    assert (large.metrics["pool_misses"], large.metrics["pool_first_touch_misses"]) == (100, 100)
    assert (small.metrics["pool_misses"], small.metrics["pool_first_touch_misses"]) == (300, 100)
    assert "a larger pool cannot help" in large.notes[0]
    assert not small.notes


@pytest.mark.parametrize(
    ("times", "unit"),
    [([5], "s"), ([5], "ns"), ([0, 1, 2], "ns"), ([0, 10**9, 2 * 10**9], "s"), ([0, 10**6], "s")],
)
def test_an_unlikely_clock_gives_finite_numbers_and_a_warning(write, times, unit):
    result = replay(write("time,page", [(time, 7) for time in times]), trace_time_unit=unit)
    assert all(math.isfinite(v) for v in result.metrics.values() if not isinstance(v, str))
    assert any("trace_time_unit" in note for note in result.notes)
    assert not result.metrics["saturated"]


def test_arrivals_at_twice_the_capacity_are_saturated(write):
    pages = scattered(2000)
    capacity = replay(write("page", zip(pages)), threads=64, **ONE_DRIVE).metrics["iops"]
    path = write("time_s,page", [(index / capacity, page) for index, page in enumerate(pages)])
    for load in ({"trace_speed": 2}, {"arrival_per_s": 2 * capacity}):
        metrics = replay(path, **load, **ONE_DRIVE).metrics
        assert metrics["saturated"] == 1
        assert not {"tx_response_ms", "tx_p99_ms", "io_response_ms"} & set(metrics)
    light = replay(path, trace_speed=0.25, **ONE_DRIVE).metrics
    assert light["saturated"] == 0
    assert light["iops"] == pytest.approx(capacity / 4, rel=0.01)


def test_a_burst_that_is_worked_off_is_a_wait_and_not_saturation(write):
    rows = [(max(0.5, index - 5000.5), page) for index, page in enumerate(scattered(5200))]
    metrics = replay(write("time_s,page", rows), **ONE_DRIVE).metrics
    assert metrics["saturated"] == 0
    assert metrics["tx_response_ms"] > 1000 * metrics["disk_response_ms"] / 32


def test_a_volume_with_no_aliases_runs_one_io_at_a_time(write):
    pages, load = scattered(1000), {"threads": 32, "aliases": 0}
    one = replay(write("page", zip(pages)), **load).metrics
    service_ms = one["io_response_ms"] - one["iosq_ms"]
    assert one["iops"] * service_ms / 1000 == pytest.approx(1, rel=0.01)
    assert one["iosq_ms"] == pytest.approx(31 * service_ms, rel=0.05)
    assert (one["bottleneck"], round(one["channel_util_pct"])) == ("volume", 0)
    many = replay(write("device,page", enumerate(pages)), **load).metrics
    assert many["iosq_ms"] == 0
    assert many["iops"] > 10 * one["iops"]


def test_random_reads_take_as_long_as_under_random_io(write):
    traced = replay(write("page", zip(scattered(4000))), threads=1).metrics
    made = evaluate(workload="random_io", threads=1, active_gb=76, cache_state="cold").metrics
    assert traced["io_response_ms"] == pytest.approx(made["io_response_ms"], rel=0.05)


@pytest.mark.parametrize("op", ["read", "write"])
def test_a_sequential_stream_is_faster_than_the_same_requests_shuffled(write, op):
    rows = [(op, index << 16, 1 << 16) for index in range(4000)]
    small = {"threads": 1, "ranks": 1, "nvs_gb": "8MB"}
    ordered = replay(write("op,offset,bytes", rows), **small).metrics
    random.Random(1).shuffle(rows)
    shuffled = replay(write("op,offset,bytes", rows), **small).metrics
    assert ordered["throughput_mb_s"] > 2 * shuffled["throughput_mb_s"]


def test_what_was_written_is_read_from_the_controllers_cache(write):
    rows = [(op, page) for op in "wr" for page in scattered(100)]
    metrics = replay(write("op,page", rows), buffer_pool_gb="4KB", threads=1).metrics
    assert (metrics["cache_requests"], metrics["cache_misses"]) == (100, 0)


def test_whole_seconds_do_not_make_bursts(write):
    rows = [(index // 50, page) for index, page in enumerate(scattered(500))]
    metrics = replay(write("time_s,page", rows), aliases=0).metrics
    assert metrics["iosq_ms"] == 0
    assert metrics["elapsed_s"] == pytest.approx(10, rel=0.01)


def test_times_keep_their_last_digit_past_the_precision_of_a_float(write):
    path = write("time_ms,page", [(2**60 + 1, 1), (2**60 + 31, 1)])
    assert replay(path).metrics["elapsed_s"] == pytest.approx(0.030, rel=0.01)


def test_a_key_follows_the_content_and_not_the_path(write, tmp_path):
    def key(name, **files):
        return Resolver(files=files).point({"workload": "trace", "trace_file": str(name)}).key

    path = write("page", [[1], [2]])
    copy = shutil.copy(path, tmp_path / "copy")
    assert key(path) == key(copy) == key("elsewhere", elsewhere=copy)
    path.write_text("page\n1\n3\n")
    assert key(path) != key(copy)


def test_a_resolver_reads_a_file_once_and_a_replay_notices_a_change(write):
    path, resolver = write("page", [[1], [2]]), Resolver()
    values = {"workload": "trace", "trace_file": str(path)}
    key = resolver.point(values).key
    path.write_text("page\n1\n")
    assert resolver.point(values).key == key
    with pytest.raises(InputError, match="changed while in use"):
        resolver.point(values).simulate()


def test_there_must_be_something_to_replay(write):
    with pytest.raises(ImpossiblePointError, match="needs a trace_file"):
        evaluate(workload="trace")
    with pytest.raises(InputError, match="leaves none of its 2 requests"):
        replay(write("page", [[1], [2]]), trace_warmup=2)


@pytest.mark.parametrize("work", ["replay", "curve"])
def test_ctrl_c_ends_work_that_would_take_many_minutes(write, work):
    path = write("page,pages", [(0, 65_536)] * 150_000)
    point = Resolver().point({"workload": "trace", "trace_file": str(path)})
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            point.simulate() if work == "replay" else TraceFile(path, "t").curve("auto", "", 4, 0)
    finally:
        signal.signal(signal.SIGINT, previous)
