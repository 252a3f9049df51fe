import json

import pytest
from ci.fixtures import made_up

from iosweep.analysis.comparison import is_too_close
from iosweep.cli import main


def measure(params):
    """SSD halves the time with a small pool, and doubles it with a large one."""
    on_ssd = {1: 0.5, 2: 1.0, 4: 2.0}.get(params["buffer_pool_gb"], 1.0)
    return {
        "elapsed_s": 80 / params["cpus"] * (on_ssd if params["disk_rpm"] == 0 else 1),
        "iosq_ms": float(params["disk_rpm"] == 0),
        "disconnect_ms": 5.0 if params["disk_rpm"] else None,
    }


def measure_roughly(params):
    """A second processor takes 1 % longer for each rank. Precisions of 3 and 4 % make 5 %."""
    slower = params["ranks"] * (params["cpus"] - 1)
    return {"elapsed_s": 100.0 + slower, "precision_reached_pct": 2.0 + params["cpus"]}


@pytest.fixture(scope="module", autouse=True)
def sweeps(module_store):
    def make(name, axes, together=(), **base):
        spec = {"name": name, "base": {"workload": "table_scan", **base}, "sweep": axes}
        made_up.finished(module_store, spec | ({"together": together} if together else {}), measure)

    drives = {"disk_rpm": ["ssd", "15k"]}
    make("four", {**drives, "buffer_pool_gb": [4, 1, 2]}, cpus=4)
    make("eight", {"buffer_pool_gb": [1, 2, 8, 16], **drives}, cpus=8)
    make("ssd", {"buffer_pool_gb": [1, 2]}, disk_rpm="ssd", cpus=4)
    make("apart", {"buffer_pool_gb": [100, 200]})
    close = {"name": "close", "base": {"workload": "table_scan"}, "sweep": {"cpus": [1, 2]}}
    close["sweep"] |= {"ranks": [4, 6]}
    made_up.finished(module_store, close, measure_roughly)
    make("step", {**drives, "cpus": [8, 4], "seed": [1, 2]}, [["disk_rpm", "cpus"]])


@pytest.fixture
def compare(shared_store, capsys):
    def run(line, status=0):
        assert main(["compare", *line.split()]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "json" in line else printed.out

    return run


def test_two_sweeps_pair_on_their_axes_in_any_order(compare):
    report = compare("four eight --json")
    assert (report["matched"], report["only_a"], report["only_b"]) == (4, 2, 4)
    assert report["differences"] == {"cpus": [4, 8]}
    assert report["metrics"]["elapsed_s"]["mean_pct"] == pytest.approx(-50)
    assert report["metrics"]["elapsed_s"]["better"] == 4
    assert [(row["elapsed_s_a"], row["elapsed_s_b"]) for row in report["rows"]] == [
        (10, 5),
        *[(20, 10)] * 3,
    ]


def test_an_axis_of_one_sweep_pairs_with_the_others_fixed_value(compare):
    report = compare("four ssd --json")
    assert [row["disk_rpm"] for row in report["rows"]] == [0, 0]
    assert report["metrics"]["elapsed_s"]["same"] == 2


def test_between_two_values(compare):
    report = compare("four --between disk_rpm=15k,ssd --json")
    assert [row["elapsed_s_change_pct"] for row in report["rows"]] == [-50, 0, 100]
    assert report["metrics"]["elapsed_s"] == {
        "mean_pct": pytest.approx(0),
        "min_pct": -50,
        "max_pct": 100,
        "better": 1,
        "worse": 1,
        "too_close": 0,
        "same": 1,
        "one_sided": 0,
    }


def test_a_change_from_zero_or_to_nothing_has_no_percentage(compare):
    report = compare("four --between disk_rpm=15k,ssd --metric iosq_ms,disconnect_ms --json")
    from_zero, to_nothing = report["metrics"].values()
    assert (from_zero["mean_pct"], from_zero["worse"]) == (None, 3)
    assert (to_nothing["mean_pct"], to_nothing["one_sided"]) == (None, 3)


def test_a_change_within_the_precision_is_neither_better_nor_worse(compare):
    line = "close --between cpus=1,2 --metric elapsed_s,precision_reached_pct"
    elapsed, precision = compare(f"{line} --json")["metrics"].values()
    assert (elapsed["better"], elapsed["worse"], elapsed["too_close"]) == (0, 1, 1)
    assert elapsed["mean_pct"] == pytest.approx(5, abs=0.01)
    assert precision["too_close"] == 0
    assert "too close" in compare(line)
    assert not is_too_close("cpu_per_tx_ms", 1.0, 1.02, (3, 3))
    assert is_too_close("tx_response_ms", 1.0, 1.02, (3, 3))
    assert "too close" not in compare("four eight")


def test_an_axis_in_step_is_part_of_the_difference(compare):
    report = compare("step --between disk_rpm=15k,ssd --json")
    assert (report["matched_on"], report["matched"]) == (["seed"], 2)
    assert report["differences"] == {"disk_rpm": [15000, 0], "cpus": [4, 8]}


def test_table_and_csv(compare):
    line = "four --between disk_rpm=15k,ssd --metric elapsed_s --where buffer_pool_gb>1 --top 1"
    table = compare(line).splitlines()
    assert table[0] == "From disk_rpm=15000 (A) to disk_rpm=SSD (B): 2 pairs of points"
    assert table[-1].split() == ["4", "20.00", "->", "40.00", "+100.0", "%"]
    assert compare(f"{line} --format csv").splitlines()[1:] == ["4.0,20.0,40.0,100.0"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("four", "either two sweeps"),
        ("four eight --between disk_rpm=15k,ssd", "either two sweeps"),
        ("four --between disk_rpm=ssd,ssd", "two different values"),
        ("four --between cpus=4,8", "not an axis of four-1"),
        ("four --between disk_rpm=10k,ssd", "no result with disk_rpm=10000"),
        ("four eight --metric bottleneck", "not a numeric metric"),
        ("four eight --where cpus=1", "no result that meets --where"),
        ("ssd apart", "nothing to pair"),
    ],
)
def test_bad_requests(compare, line, complaint):
    assert complaint in compare(line, status=2)
