"""A plan against a plain enumeration of its spec."""

import json
import math
import pickle
import tracemalloc
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import qmc

from iosweep.spec import Spec, load_spec
from iosweep.spec.definition import SAMPLERS
from iosweep.spec.reader import read_spec
from iosweep.sweep.plan import Plan
from iosweep_model import PARAMETERS, InputError
from iosweep_model.documents.yaml_tree import parse_yaml

seeded = settings(max_examples=150)
NAMES = ("ranks", "cpus", "threads", "channels")
small = st.integers(1, 5)


@st.composite
def grids(draw):
    """A spec of small axes, and the points of its whole grid, worked out the long way."""
    names = NAMES[: draw(st.integers(1, 4))]
    group = names[: draw(st.integers(1, len(names)))]
    length = draw(small)
    sweep, listed = {}, {}
    for name in names:
        size = length if name in group else draw(small)
        if draw(st.booleans()):
            sweep[name] = listed[name] = draw(st.lists(small, min_size=size, max_size=size))
        else:
            listed[name] = list(range(1, size + 1))[:: (step := draw(st.sampled_from((1, -1))))]
            sweep[name] = {"from": listed[name][0], "to": listed[name][-1], "step": step}
    conditions = st.lists(small, min_size=1, max_size=2)
    rules = st.dictionaries(st.sampled_from(names), conditions, min_size=1)
    exclude = draw(st.lists(rules, max_size=4))

    steps = zip(*(listed[name] for name in group), strict=True)
    rows = product(steps, *(listed[name] for name in names[len(group) :]))
    distinct = dict.fromkeys((*step, *rest) for step, *rest in rows)
    points = [dict(zip(names, row, strict=True)) for row in distinct]
    kept = [p for p in points if not any(all(p[n] in r[n] for n in r) for r in exclude)]
    return {"sweep": sweep, "together": [list(group)], "exclude": exclude}, kept


def keys(points):
    return [tuple(point.items()) for point in points]


def assert_consistent(plan, start, stop):
    points = list(plan)
    assert plan.count == len(points) == len(set(keys(points)))
    assert list(plan.points(start, stop)) == points[start:stop]
    assert plan[start % plan.count] == points[start % plan.count]
    rebuilt = Plan(Spec.from_json(json.loads(json.dumps(plan.spec.to_json()))))
    assert (rebuilt.spec, rebuilt.digest, list(rebuilt)) == (plan.spec, plan.digest, points)


@seeded
@given(grids(), st.integers(1, 3), st.integers(0, 30), st.integers(0, 60))
def test_a_grid_is_its_enumeration(grid, seeds, start, stop):
    document, kept = grid
    if not kept:
        with pytest.raises(InputError, match="leaves out every point"):
            Plan(load_spec(document))
        return
    plan = Plan(load_spec({**document, "seeds": seeds}))
    assert list(plan) == [{**point, "seed": seed + 1} for point in kept for seed in range(seeds)]
    assert_consistent(plan, start, stop)


@settings(max_examples=100)
@given(grids().filter(lambda grid: grid[1]), st.sampled_from(SAMPLERS), st.data())
def test_a_sample_is_so_many_distinct_points_of_the_grid(grid, kind, data):
    document, kept = grid
    count, seeds = data.draw(st.integers(1, len(kept) + 1)), data.draw(st.integers(1, 3))
    plan = Plan(load_spec({**document, "sampler": {kind: count}, "seeds": seeds}))
    drawn = Counter(key[:-1] for key in keys(plan))
    assert len(drawn) == min(count, len(kept))
    assert set(drawn) <= set(keys(kept))
    assert set(drawn.values()) == {seeds}
    assert_consistent(plan, data.draw(st.integers(0, 9)), data.draw(st.integers(0, 20)))


@seeded
@given(st.data(), st.sampled_from(("cache_gb", "threads")), st.integers(2, 60), st.booleans())
def test_spaced_values_are_ordered_canonical_and_end_as_written(data, name, points, log):
    ends = st.integers(1, 4096) if name == "threads" else st.floats(0.01, 16384)
    first, last = data.draw(ends), data.draw(ends)
    written = {"from": first, "to": last, "points": points, "scale": "log" if log else "linear"}
    (axis,) = load_spec({"sweep": {name: written}}).axes
    values = list(axis.values)
    assert (values[0], values[-1]) == (first, last)
    assert all((b > a) if last > first else (b < a) for a, b in pairwise(values))
    assert repr(values) == repr([axis.parameter.parse(axis.parameter.display(v)) for v in values])
    assert axis.positions(values[1::2]) == set(range(1, len(values), 2))


WORDS = (
    *("sweep", "base", "exclude", "together", "sampler", "sobol", "seeds", "prices", "name"),
    *("ranks", "disk_rpm", "system", "seed", "from", "to", "step", "points", "scale", "log"),
    *("1", "2", "0", "-1", "1e999", "ssd", "~", "<<", "*a", "&a 1", "''"),
)
texts = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.lists(st.tuples(st.sampled_from(WORDS), inner), max_size=3).map(
            lambda pairs: "{" + ", ".join(f"{key} : {value}" for key, value in pairs) + "}"
        )
    ),
    max_leaves=8,
)


@settings(max_examples=100)
@given(st.sampled_from(WORDS[:9]), texts | st.text(max_size=20))
def test_any_text_is_a_plan_or_a_message(key, text):
    try:
        plan = Plan(read_spec(parse_yaml(f"{key}: {text}", "s.yaml")))
    except InputError as error:
        assert str(error).startswith("s.yaml")
    else:
        assert plan[-1].keys() <= PARAMETERS.keys()


def sampled(sampler, **sweep):
    return Plan(load_spec({"sweep": sweep, "sampler": sampler}))


def unit_square(sampler):
    plan = sampled(sampler, read_pct={"from": 0, "to": 1}, update_pct={"from": 0, "to": 1})
    return np.array([list(point.values()) for point in plan])


def test_sobol_points_fill_every_square_once():
    cells = (unit_square({"sobol": 256}) * 16).astype(int)
    assert len(np.unique(cells, axis=0)) == 256


def test_a_latin_hypercube_has_one_point_in_each_stratum():
    points = unit_square({"latin": 100})
    assert all(sorted((column * 100).astype(int)) == list(range(100)) for column in points.T)
    assert abs(np.corrcoef(points.T)[0, 1]) < 0.3


def test_random_points_are_uniform_but_less_even_than_sobol_points():
    random, sobol = (qmc.discrepancy(unit_square({kind: 1024})) for kind in ("random", "sobol"))
    assert 20 * sobol < random < 0.002


@pytest.mark.parametrize("kind", SAMPLERS)
def test_a_samplers_seed_chooses_other_points(kind):
    assert not np.array_equal(unit_square({kind: 8}), unit_square({kind: 8, "seed": 2}))


@pytest.mark.parametrize("name", ["skip_distance", "cache_gb"])
def test_a_log_range_is_drawn_evenly_over_its_decades(name):
    log = {"from": 1, "to": 1000, "scale": "log"}
    plan = sampled({"sobol": 512}, **{name: log}, sampling_pct={"from": 1, "to": 99})
    decades = Counter(int(math.log10(point[name])) for point in plan)
    assert all(decades[decade] == pytest.approx(512 / 3, abs=3) for decade in range(3))
    assert plan.values()[name] == [1, 1000]


@pytest.mark.parametrize("kind", SAMPLERS)
def test_a_sample_finds_the_few_points_that_are_not_excluded(kind):
    axis = {"from": 1, "to": 100, "step": 1}
    exclude = [{name: list(range(3, 101))} for name in NAMES[:3]]
    sweep = dict.fromkeys(NAMES[:3], axis)
    plan = Plan(load_spec({"sweep": sweep, "exclude": exclude, "sampler": {kind: 7}}))
    assert len(set(keys(plan))) == 7
    assert all(max(point.values()) <= 2 for point in plan)


@pytest.mark.parametrize(
    "extra", [{"exclude": [{"threads": 1, "skip_distance": 10_000}]}, {"sampler": {"latin": 4000}}]
)
def test_ten_million_points_are_never_listed(extra):
    sweep = {
        "threads": {"from": 1, "to": 1000, "step": 1},
        "skip_distance": {"from": 1, "to": 10_000, "step": 1},
    }
    unit_square({"latin": 2})  # imports are not the plan's memory
    tracemalloc.start()
    try:
        plan = Plan(load_spec({"sweep": sweep, **extra}))
        last = list(plan.points(plan.count - 3))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (plan.count, len(last)) in [(9_999_999, 3), (4000, 3)]
    assert peak < 1_000_000


def test_exclusions_that_cannot_be_counted_quickly_are_refused():
    names = ("threads", "cpus", "ziips", "aliases", "streams")
    sweep = {name: {"from": 1, "to": 200, "step": 1} for name in names}
    exclude = [{name: n, "streams": n} for name in names[:-1] for n in range(1, 201)]
    with pytest.raises(InputError, match="overlap in too many ways"):
        Plan(load_spec({"sweep": sweep, "exclude": exclude, "sampler": {"random": 5}}))


def test_the_digest_follows_the_points_and_nothing_else():
    def digest(sweep, **rest):
        return Plan(load_spec({"sweep": sweep, **rest})).digest

    sweep = {"disk_rpm": ["10k", "ssd"], "ranks": [1, 2]}
    assert digest(sweep) == digest({**sweep, "disk_rpm": [1e4, 0]}, name="b", prices={"ranks": 1})
    assert digest(sweep) != digest(dict(reversed(sweep.items())))
    assert digest(sweep) != digest(sweep, base={"cpus": 2})


def test_a_plan_travels_to_a_worker():
    plan = sampled({"sobol": 16}, sampling_pct={"from": 1, "to": 99})
    assert list(pickle.loads(pickle.dumps(plan))) == list(plan)


def test_an_axis_knows_its_scale_and_maps_fractions_to_values():
    sweep = {
        "ranks": [2, 4, 8],
        "cpus": [2, 4, 6],
        "cache_gb": {"from": 1, "to": 100, "scale": "log"},
        "threads": {"from": 1, "to": 4},
    }
    axes = load_spec({"sweep": sweep}).axes
    assert [axis.log for axis in axes] == [True, False, True, False]
    assert [[axis.at(fraction) for axis in axes] for fraction in (0, 0.5, 1)] == [
        [2, 2, 1, 1],
        [4, 4, 10, 3],
        [8, 6, 100, 4],
    ]
