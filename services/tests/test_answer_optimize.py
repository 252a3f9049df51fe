"""`optimize` against problems whose optimum is known."""

import html
import math

import pytest
from ci.fixtures.sweeps import NEAR_FREE
from ci.fixtures.tracking import point_runs, sweep_run

import iosweep
from iosweep.answers.goals_and_targets import Aims
from iosweep.answers.optimizer import Optimizer, default_budget
from iosweep.answers.space import Space
from iosweep.answers.trials import Trials
from iosweep.spec import load_spec
from iosweep.sweep.plan import Plan
from iosweep_model import SSD

SMALL = {
    "base": {"workload": "oltp"},
    "sweep": {"buffer_pool_gb": [10, 20, 40, 80], "disk_rpm": ["ssd", "10k"]},
    "prices": {"buffer_pool_gb": 1, "disk_rpm": {"10k": 10, "ssd": 45}},
}
FIVE_AXES = {
    "sweep": {
        "disk_rpm": [7200, "10k", "15k", "ssd"],
        "skip_distance": [2, 8, 16, 32, 128],
        "sampling_pct": [5, 20, 40, 60, 99],
        "buffer_pool_gb": {"from": 8, "to": 160, "step": 8},
        "processor_speed": {"from": 0.3, "to": 1.2, "step": 0.1},
    },
    "prices": {
        "disk_rpm": {7200: 160, "10k": 240, "15k": 320, "ssd": 900},
        "buffer_pool_gb": 2.5,
        "processor_speed": 400,
    },
}
CHEAPEST = "optimize SPEC --minimize cost"


def by_pool(params):
    """10K drives give 40, 20, 10 and 5 ms for 20, 30, 50 and 90. SSD gives a fifth, for 35 more."""
    p99 = (80 if params["disk_rpm"] == SSD else 400) / params["buffer_pool_gb"]
    return {"tx_p99_ms": p99, "tx_per_s": 1000 / p99}


def by_five_axes(params):
    read_ms = 0.5 if params["disk_rpm"] == SSD else 1.5 + 30_000 / params["disk_rpm"]
    crowding = 1 + params["sampling_pct"] / 300 + abs(math.log(params["skip_distance"] / 16)) / 20
    misses = 3 / params["buffer_pool_gb"] ** 0.25
    return {"tx_response_ms": 0.9 / params["processor_speed"] + misses * read_ms * crowding}


def chosen(answer):
    return [(row["buffer_pool_gb"], row["disk_rpm"]) for row in answer["best"]]


@pytest.fixture
def small(ask, formula):
    formula(by_pool)
    ask.about(SMALL)


def test_a_twentieth_of_a_large_grid_finds_its_optimum():
    spec = load_spec(FIVE_AXES)
    met = [point for point in Plan(spec) if by_five_axes(point)["tx_response_ms"] <= 5.5]
    space, asked = Space(spec), []

    def evaluate(points):
        asked.extend(points)
        return [by_five_axes(point) for point in points]

    aims = Aims.parse(["cost"], [], ["tx_response_ms<=5.5"])
    (winner,) = Optimizer(Trials(space, aims, evaluate, default_budget(space)), seed=1).run()

    assert len(met) < space.count / 2 == 10_000
    assert len(asked) <= 1000
    assert space.settings(winner.positions) in met
    assert winner.reading.value("cost") <= 1.02 * min(map(spec.prices.cost, met))


def test_the_cheapest_that_meets_the_targets(ask, small):
    answer = ask(f"{CHEAPEST} --require 'tx_p99_ms<=10'")
    assert chosen(answer) == [(40, 10000)]
    assert (answer["exhaustive"], answer["evaluations"]) == (True, 8 + 5)
    assert answer["best"][0] in ask(f"results {answer['sweep']}")
    assert chosen(ask(f"{CHEAPEST} --require 'tx_p99_ms<10'")) == [(10, SSD)]
    assert chosen(ask(f"{CHEAPEST} --require 'tx_p99_ms<10 and disk_rpm!=ssd'")) == [(80, 10000)]
    assert chosen(ask("optimize SPEC --maximize tx_per_s --require 'cost<=70'")) == [(20, SSD)]
    text = ask.text(f"{CHEAPEST} --require 'tx_p99_ms<=10'")
    assert text.startswith("Best: buffer_pool_gb=40 disk_rpm=10000, with cost 50.00, tx_p99_ms 10")


def test_a_winner_by_luck_gives_way(ask, small, formula):
    formula(lambda p: {"tx_p99_ms": by_pool(p)["tx_p99_ms"] + (0 if p["seed"] == 1 else p["seed"])})
    answer = ask(f"{CHEAPEST} --require 'tx_p99_ms<=13'")
    assert chosen(answer) == [(10, SSD)]
    assert answer["fresh_seeds"] == [2, 3, 4, 5, 6]
    assert [each["means"]["tx_p99_ms"] for each in answer["rejected"]] == [14]
    assert answer["confirmations"][0]["means"] == {
        "cost": 55,
        "tx_p99_ms": 12,
        "tx_p99_ms_ci95": pytest.approx(1.963, abs=0.001),
    }
    assert "by less than the noise" in ask.errors

    averaged = ask(f"{CHEAPEST} --require 'tx_p99_ms<=20' seeds=2")
    assert (averaged["best"][0]["n"], averaged["best"][0]["tx_p99_ms"]) == (2, 11)
    assert averaged["fresh_seeds"] == [3, 4, 5, 6, 7]


def test_nobody_pays_for_a_lead_within_the_noise(ask, small, formula):
    def level_from_40_gb(p):
        lead = 0.02 * (p["buffer_pool_gb"] == 80) + 0.02 * (p["disk_rpm"] == SSD)
        ms = 2 - lead if p["buffer_pool_gb"] >= 40 else 400 / p["buffer_pool_gb"]
        return {"tx_p99_ms": ms, "precision_reached_pct": 0.1, "tx_p99_precision_pct": 5.0}

    formula(level_from_40_gb)
    assert chosen(ask("optimize SPEC --minimize cost,tx_p99_ms")) == [
        (gb, 10000) for gb in (10, 20, 40)
    ]
    answer = ask("optimize SPEC --minimize tx_p99_ms")
    assert (chosen(answer), len(answer["ties"])) == ([(40, 10000)], 3)
    assert answer["summary"][1].startswith("Within the noise, it ties with buffer_pool_gb=40")
    assert "tx_p99_ms less precisely than was asked: up to ±5 %" in ask.errors


def test_a_searchs_sweep_has_its_answer_as_its_findings(small):
    answer = iosweep.optimize(SMALL, minimize="cost", require="tx_p99_ms<=10", set={"cpus": 2})
    assert answer["command"].endswith("spec.yaml cpus=2 --minimize cost --require 'tx_p99_ms<=10'")
    found = iosweep.findings(answer)
    assert found.sentences == answer.sentences
    assert (found["metric"], found["winner"]) == (
        "tx_p99_ms",
        answer["confirmations"][0]["settings"],
    )


def test_mlflow_has_the_answer_and_the_answer_has_its_run(mlflow_uri, without_ray):
    spec = {"base": NEAR_FREE, "sweep": {"processor_speed": ["zec12", "z14"]}}
    answer = iosweep.optimize(spec, minimize="elapsed_s")
    note = sweep_run(mlflow_uri, answer.uuid).data.tags["mlflow.note.content"]
    assert answer["summary"][0] in html.unescape(note)
    runs = {run.info.run_id for run in point_runs(mlflow_uri, answer.uuid)}
    assert answer["best"][0]["mlflow_run_id"] in runs


def test_several_goals_give_their_front(ask, small):
    answer = ask("optimize SPEC --minimize cost,tx_p99_ms --require 'tx_p99_ms<=20'")
    assert chosen(answer) == [(20, 10000), (40, 10000), *((gb, SSD) for gb in (10, 20, 40, 80))]


def test_a_searched_front_keeps_to_its_budget_and_is_the_same_each_time(ask, small):
    question = (
        "optimize SPEC 'buffer_pool_gb={from: 1, to: 100}' --minimize cost --maximize tx_per_s "
        "--evaluations 120"
    )
    answer = ask(question)
    assert answer["evaluations"] <= 120
    assert len(answer["best"]) > 5
    for name in ("cost", "tx_per_s"):
        values = [row[name] for row in answer["best"]]
        assert values == sorted(set(values))
    assert "Raise --evaluations" in ask.errors
    assert chosen(ask(question)) == chosen(answer)


def test_what_is_saturated_excluded_impossible_or_unpriced_never_wins(ask, formula):
    formula(lambda params: {"saturated": int(params["cpus"] == 1)})
    ask.about(
        {
            "base": {"system": "z9-ds8000", "workload": "oltp"},
            "sweep": {"cpus": [1, 2, 3, 4], "protocol": ["zhpf", "ficon"]},
            "exclude": [{"cpus": 2}],
            "prices": {"cpus": {1: 1, 2: 2, 4: 4}, "protocol": {"zhpf": 0, "ficon": 1}},
        }
    )
    (best,) = ask(CHEAPEST)["best"]
    assert (best["cpus"], best["protocol"]) == (4, "ficon")
    assert "Some combinations were left out" in ask.errors
    assert "The load is in the way" in ask.text(f"{CHEAPEST} cpus=1", status=1)
    assert "could be tried" in ask.refusal(f"{CHEAPEST} protocol=zhpf")


@pytest.mark.parametrize("seeds", ["", "seeds=4"])
def test_what_saturates_on_some_seeds_never_wins(ask, formula, seeds):
    formula(lambda params: {"saturated": int(params["cpus"] == 1 and params["seed"] % 2 == 0)})
    ask.about({"base": {"workload": "oltp"}, "sweep": {"cpus": [1, 2, 4]}})
    (best,) = ask(f"optimize SPEC --minimize cpus {seeds}")["best"]
    assert best["cpus"] == 2


@pytest.mark.parametrize(
    ("targets", "in_the_way", "sentence"),
    [
        (
            "tx_p99_ms<=0.5 and tx_per_s>=10",
            ["tx_p99_ms<=0.5"],
            "tx_p99_ms<=0.5 is in the way. With the other targets met, the closest tx_p99_ms is "
            "1.000, at buffer_pool_gb=80 disk_rpm=SSD.",
        ),
        (
            "tx_p99_ms<=4 and cost<=50",
            ["tx_p99_ms<=4", "cost<=50"],
            "the closest cost is 65.00, at buffer_pool_gb=20 disk_rpm=SSD.",
        ),
    ],
)
def test_when_nothing_meets_the_targets(ask, small, targets, in_the_way, sentence):
    answer = ask(f"{CHEAPEST} --require '{targets}'", status=1)
    assert answer["best"] == []
    assert [each["target"] for each in answer["obstacles"] if each["in_the_way"]] == in_the_way
    assert sentence in ask.text(f"{CHEAPEST} --require '{targets}'", status=1)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("SPEC", "Give 1 to 4 goals"),
        ("SPEC --minimize costs", "Did you mean cost?"),
        ("SPEC --minimize bottleneck", "not an amount"),
        ("SPEC --minimize point", "cannot be aimed at"),
        ("SPEC --minimize cost --maximize cost", "both"),
        ("SPEC --minimize cost --require tx_p99_ms", "quote it"),
        ("SPEC --minimize cost --require 'query_s<=5'", "has no query_s"),
        ("SPEC --minimize cost --evaluations 5", "Give 18 or more"),
        ("quickstart --minimize cost", "has no `prices`"),
        ("workload=oltp --maximize tx_per_s", "leaves no choice"),
    ],
)
def test_refusals(ask, arguments, complaint):
    ask.about(SMALL)
    assert complaint in ask.refusal(f"optimize {arguments}")
    assert ask("list") == []
