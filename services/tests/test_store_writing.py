import math
import pickle
import subprocess
import sys
from itertools import chain

import pytest
from ci.fixtures import made_up
from hypothesis import given, settings
from hypothesis import strategies as st

from iosweep.analysis.filters import Order, parse_where
from iosweep.analysis.query import ResultQuery
from iosweep.store import BatchBuilder, Failure, Progress


def rows(store, sweep, **options):
    return list(ResultQuery(store, sweep, **options).rows())


def test_a_worker_packs_batches_without_a_database_library():
    code = (
        "import sys; from iosweep.store import BatchBuilder; sys.exit('sqlalchemy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_batch_sent_again_after_a_lost_reply_is_stored_once(module_store):
    sweep = made_up.queued(module_store, made_up.seeds(16))
    writer = module_store.acquire(sweep)
    batches = [made_up.batch(sweep, range(at, min(at + 5, 16))) for at in range(0, 16, 5)]

    writer.write(*pickle.loads(pickle.dumps(batches[:2])))
    assert writer.write(batches[1], *batches, batches[3]) == Progress(16, 0, 0, 0, False)
    assert [row["seed"] for row in rows(module_store, sweep)] == list(range(1, 17))


def test_failures_keep_their_parameters_until_a_retry_succeeds(module_store):
    sweep = made_up.queued(module_store, made_up.seeds(100))
    writer = module_store.acquire(sweep)
    bad = BatchBuilder(sweep.axes)
    for index in (7, 8, 50):
        bad.fail(index, {"seed": index + 1}, "it panicked")

    progress = writer.write(made_up.batch(sweep, set(range(100)) - {7, 8, 50}), bad.finish())
    assert (progress.done, progress.failed) == (97, 3)
    assert module_store.failures(sweep, limit=1) == [Failure(7, "it panicked", {"seed": 8})]
    assert list(module_store.missing(sweep)) == [range(7, 9), range(50, 51)]

    assert writer.write(made_up.batch(sweep, [8])).failed == 2
    assert writer.clear_failures().failed == 0
    assert module_store.failures(sweep) == []


_OUTCOMES = st.lists(
    st.lists(st.tuples(st.integers(0, 11), st.sampled_from(["done", "fail"])), max_size=8),
    max_size=4,
)


@settings(max_examples=20)
@given(writes=_OUTCOMES)
def test_each_point_ends_with_one_outcome(module_store, writes):
    stride = 12_500  # so that indices straddle the pages of `missing`
    sweep = made_up.queued(module_store, made_up.seeds(12 * stride))
    writer = module_store.acquire(sweep)
    expected = {}
    for outcomes in writes:
        builder = BatchBuilder(sweep.axes)
        for step, kind in outcomes:
            index = step * stride
            if kind == "fail":
                builder.fail(index, {}, "boom")
            elif step % 3:
                builder.add(index, index.to_bytes(16), {"seed": index}, {})
            else:
                kind = "skip"
                builder.skip(index, "impossible")
            if expected.get(index, "fail") == "fail":
                expected[index] = kind
        writer.write(builder.finish())

    done, failed, skipped = (
        sorted(index for index in expected if expected[index] == kind)
        for kind in ("done", "fail", "skip")
    )
    assert writer.heartbeat() == Progress(len(done), 0, len(failed), len(skipped), False)
    assert [row["point"] for row in rows(module_store, sweep, columns=["point"])] == done
    assert [failure.index for failure in module_store.failures(sweep)] == failed
    assert module_store.skip_reasons(sweep) == ({"impossible": len(skipped)} if skipped else {})
    missing = set(chain.from_iterable(module_store.missing(sweep)))
    assert missing == set(range(sweep.points)) - {*done, *skipped}


def test_floats_and_64_bit_seeds_come_back_exactly(module_store):
    floats = {0: 5e-324, 2**53 + 1: 0.1 + 0.2, 2**63 - 2: -1 / 3, 2**63 - 1: 1.7976931348623157e308}
    spec = {"name": "exact", "base": {"sampling_pct": 0.1 + 0.7}, "sweep": {"seed": list(floats)}}
    sweep = made_up.finished(module_store, spec, lambda params: {"iops": floats[params["seed"]]})

    stored = rows(module_store, sweep)
    assert {row["seed"]: row["iops"] for row in stored} == floats
    assert {row["sampling_pct"] for row in stored} == {0.1 + 0.7}
    (last,) = rows(module_store, sweep, where=parse_where([f"seed>{2**63 - 2}"]))
    assert last["seed"] == 2**63 - 1


@pytest.mark.parametrize("descending", [False, True])
def test_an_undefined_metric_is_null_and_sorts_last(module_store, descending):
    values = {1: None, 2: 15000.0, 3: math.nan, 4: 7200.0, 5: math.inf}
    sweep = made_up.finished(module_store, made_up.seeds(5), lambda p: {"iops": values[p["seed"]]})

    ordered = [row["iops"] for row in rows(module_store, sweep, sort=[Order("iops", descending)])]
    assert ordered == [*sorted([7200, 15000], reverse=descending), None, None, None]


def test_defaults_that_follow_an_axis_are_each_points_own(module_store):
    spec = {
        "name": "mix",
        "sweep": {"disk_rpm": ["10k", "ssd"], "workload": ["oltp", "table_scan"]},
    }
    sweep = made_up.finished(module_store, spec)

    parameters = ResultQuery(module_store, sweep).points.parameters
    for index, row in enumerate(rows(module_store, sweep, columns=parameters)):
        given_back = {name: value for name, value in row.items() if value is not None}
        assert given_back == made_up.points(sweep, [index])[index].params
    fixed = module_store.fixed_params(sweep)
    assert fixed["system"] == "zec12-ds8800"
    assert not {"workload", "table_pages", "threads"} & fixed.keys()


def test_cache_hits_are_copied_and_outlive_their_source(store):
    first = made_up.finished(store, made_up.seeds(3))
    assert not store.cache_may_hit(first)
    assert not store.cache_may_hit(made_up.queued(store, made_up.seeds(3), model_version="next"))
    expected = rows(store, first)

    second = made_up.queued(store, made_up.seeds(5))
    writer = store.acquire(second)
    points = made_up.points(second, range(5))
    failure = BatchBuilder(second.axes)
    failure.fail(4, points[4].params, "boom")
    writer.write(failure.finish())
    assert store.cache_may_hit(second)
    assert writer.reuse(points) == writer.reuse(points) == {0, 1, 2}
    store.delete(first)

    assert writer.heartbeat() == Progress(3, 3, 1, 0, False)
    assert rows(store, second) == expected
    key = points[0].key
    same_half = key[:8] + bytes(8)
    assert store.cached([key, same_half]) == {key: made_up.by_seed({"seed": 1})}
    assert store.cached([]) == {}


def test_tracking_follows_arrival_and_gives_rows_their_run_ids(module_store):
    store = module_store
    sweep = made_up.finished(store, made_up.seeds(20))

    def run_ids():
        return [row["mlflow_run_id"] for row in rows(store, sweep)]

    first, second = store.untracked(sweep, after=0, limit=2)
    assert (first.index, second.index) == (19, 18)
    assert (first.params, first.metrics) == ({"seed": 20}, made_up.by_seed({"seed": 20}))
    assert [point.index for point in store.untracked(sweep, after=18)] == [1, 0]

    store.set_experiment(sweep, "7", {"uri": "here"})
    store.mark_tracked(sweep, 2, {18: "chosen"})
    store.mark_tracked(sweep, 1)
    assert store.set_experiment(sweep, "7").tracked == 2
    assert run_ids() == [None] * 18 + ["chosen", sweep.run_id(19)]

    assert store.set_experiment(sweep, None).tracked == 0
    assert run_ids() == [None] * 20
