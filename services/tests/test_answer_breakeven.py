"""`breakeven` against curves whose crossings are known."""

import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iosweep.answers.crossings import Curve, Difference, Scale
from iosweep_model import SSD, SimulationError

SAMPLING = {"base": {"workload": "mixed"}, "sweep": {"sampling_pct": {"from": 1, "to": 100}}}
QUESTION = "breakeven SPEC --axis sampling_pct --between disk_rpm=15k,ssd --metric elapsed_s"


@pytest.fixture
def ssd_lags_by(ask, formula):
    """Sets how many seconds slower SSD is, as a function of the parameters."""
    ask.about(SAMPLING)
    return lambda lag: formula(lambda p: {"elapsed_s": 500.0 + lag(p) * (p["disk_rpm"] == SSD)})


def noise(params):
    return random.Random(str(params)).gauss(0, 1)


def test_one_crossing(ask, ssd_lags_by):
    ssd_lags_by(lambda p: p["sampling_pct"] ** 2 / 100 - 15)
    (crossing,) = ask(QUESTION)["crossings"]
    assert crossing["low"] < math.sqrt(1500) < crossing["high"] < crossing["low"] + 0.1
    assert crossing["at"] == pytest.approx(math.sqrt(1500), abs=0.001)
    assert (crossing["below"], crossing["above"]) == (SSD, 15000)
    text = ask.text(QUESTION)
    assert "They cross at sampling_pct 38.73" in text
    assert "Below it disk_rpm=SSD has the lower elapsed_s, and above it disk_rpm=15000." in text


@pytest.mark.parametrize(
    ("roots", "scale"),
    [((20, 55, 90), 0.002), ((43, 45), 5)],
    ids=["far apart", "between two scans"],
)
def test_several_crossings(ask, ssd_lags_by, roots, scale):
    ssd_lags_by(lambda p: math.prod((p["sampling_pct"] - root) for root in roots) * scale)
    assert [each["at"] for each in ask(QUESTION)["crossings"]] == pytest.approx(roots, abs=0.01)


@pytest.mark.parametrize(
    ("lag", "sentence"),
    [
        (lambda p: -9, "From sampling_pct 1 to 100, disk_rpm=SSD has the lower elapsed_s.\n"),
        (lambda p: 0, "they are level"),
        (noise, "They do not cross."),
        (lambda p: (p["sampling_pct"] - 50) / 2500, "they are level"),
        (lambda p: 9 * (p["sampling_pct"] < 51), "1 to 50.5, disk_rpm=15000 has the lower"),
    ],
    ids=["one leads", "a tie", "noise alone", "a hair", "a lead that ends in a tie"],
)
def test_no_crossing(ask, ssd_lags_by, lag, sentence):
    ssd_lags_by(lag)
    assert ask(QUESTION)["crossings"] == []
    assert sentence in ask.text(QUESTION)


def test_noise_widens_the_interval_and_seeds_narrow_it(ask, ssd_lags_by):
    ssd_lags_by(lambda p: (p["sampling_pct"] - 40) / 5 + noise(p["seed"]))
    (few,), (many,) = (ask(f"{QUESTION} {more}")["crossings"] for more in ("", "seeds=20"))
    assert few["low"] < 40 < few["high"]
    assert many["low"] < 40 < many["high"]
    assert 0.5 < many["high"] - many["low"] < few["high"] - few["low"]


def test_each_combination_of_the_other_axes_has_its_own(ask, ssd_lags_by):
    ssd_lags_by(lambda p: p["sampling_pct"] - 30.5 * p["cpus"])
    sweep = {"disk_rpm": ["10k", "15k"], "cpus": [1, 2, 3, 4], **SAMPLING["sweep"]}
    ask.about({"sweep": sweep, "exclude": [{"cpus": 3}]})
    found = [(each["where"]["cpus"], each["at"]) for each in ask(QUESTION)["crossings"]]
    assert found == [(1, pytest.approx(30.5)), (2, pytest.approx(61))]
    assert "cross in 2 of 3 cases, at sampling_pct from 30.50 to 61.00" in ask.text(QUESTION)


def test_whole_numbers_a_higher_metric_and_the_weaker_evidence(ask, formula):
    def measure(params):
        if params["disk_rpm"] == SSD:
            return {"tx_per_s": 700.5, "evidence": "fitted"}
        far = params["threads"] > 900
        return {
            "tx_per_s": float(params["threads"]),
            **({"evidence": "extrapolated"} if far else {}),
        }

    formula(measure)
    question = "breakeven threads=1,1000 --axis threads --between disk_rpm=15k,ssd"
    (crossing,) = ask(f"{question} --metric tx_per_s")["crossings"]
    assert (crossing["low"], crossing["high"], crossing["above"]) == (700, 701, 15000)
    assert crossing["evidence"] == "fitted"


def test_an_option_that_saturates_has_lost(ask, formula):
    def measure(params):
        limit, response = (800, 5.0) if params["disk_rpm"] == SSD else (400, 2.0)
        return {"saturated": 1} if params["arrival_per_s"] > limit else {"tx_p99_ms": response}

    formula(measure)
    question = "--axis arrival_per_s --between disk_rpm=15k,ssd --metric tx_p99_ms"
    answer = ask(f"breakeven arrival_per_s=100,1000 {question}")
    assert [each["at"] for each in answer["crossings"]] == [pytest.approx(400, abs=1)]
    assert "no tx_p99_ms to compare" in ask.errors
    assert "Saturated" in ask.refusal(f"breakeven arrival_per_s=900,1000 {question}")
    assert [sweep["state"] for sweep in ask("list")] == ["done", "done"]


def test_failed_points_fail_the_command(ask, ssd_lags_by):
    def lag(params):
        if params["sampling_pct"] > 98:
            raise SimulationError("it broke")
        return params["sampling_pct"] - 40.2

    ssd_lags_by(lag)
    assert len(ask(QUESTION, status=1)["crossings"]) == 1
    assert "10 points failed" in ask.errors
    assert ask.text(f"{QUESTION} sampling_pct=99,100", status=1) == ""
    assert "The first: it broke" in ask.errors


@settings(max_examples=60)
@given(st.lists(st.none() | st.floats(-3, 3), min_size=2, max_size=12), st.booleans())
def test_the_search_ends_with_ordered_crossings_whatever_the_curve(steps, log):
    curve = Curve(Scale(1, 100, log))
    wanted = [curve.scale.at(step / 24) for step in range(25)]
    while wanted:
        assert len(curve.differences) < 1100
        for value in wanted:
            mean = steps[int(value * 7) % len(steps)]
            curve.differences[value] = None if mean is None else Difference(mean, 1, 2)
        wanted = curve.wanted()
    crossings = curve.crossings()
    ends = [end for each in crossings for end in (each.low, each.at, each.high)]
    assert ends == sorted(ends)
    for each in crossings:
        assert curve.differences[each.low].sign == each.below == -curve.differences[each.high].sign


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--axis protocol", "not an amount"),
        ("--axis threads", "threads=LOW,HIGH"),
        ("--axis disk_rpm", "both name disk_rpm"),
        ("--between disk_rpm=15k", "two values"),
        ("--between disk_rpm=10k,15k,ssd", "two values"),
        ("--between disk_rpm=15k,15000", "two different values"),
        ("--between iops=1,2", "a parameter"),
        ("--between protocol=ficon,zhpf system=z9-ds8000", "Nowhere in the range can both"),
        ("workload=log_write --metric tx_per_s", "has no tx_per_s"),
        ("'threads={from: 1, to: 9}'", "only --axis may be"),
        ("'threads={from: 1, to: 900, step: 1}'", "the limit is 200"),
        ("--name ''", "printable"),
    ],
)
def test_refusals(ask, arguments, complaint):
    ask.about(SAMPLING)
    assert complaint in ask.refusal(f"{QUESTION} {arguments}")
    assert ask("list") == []
