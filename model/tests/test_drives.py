"""The drive model against public measurements of real drives."""

import itertools
import json
import statistics

import pytest

from iosweep_model import _engine, evaluate

BARE_DRIVE = {
    "workload": "random_io",
    "system": "linux-ds8000",
    "io_mode": "raw_async",
    "ranks": 1,
    "drives_per_rank": 1,
    "precision_pct": 2,
}


def iops(**params):
    return evaluate(**(BARE_DRIVE | params)).metrics["iops"]


@pytest.mark.parametrize(("name", "cylinders"), [("cheetah9LP", 6962), ("ibm18es", 11474)])
def test_three_data_sheet_figures_give_the_measured_seek_curve(samples, name, cylinders):
    lines = (samples / "disks" / f"{name}.seek").read_text().splitlines()[1:]
    measured = [tuple(map(float, line.split(","))) for line in lines if line.strip()]
    # Two rows of one file are misprints: far below the time of a shorter seek.
    measured = [b for a, b in itertools.pairwise([measured[0], *measured]) if b[1] > 0.8 * a[1]]
    spans = itertools.pairwise(measured)
    # Two random cylinders are d apart with a density of 2 (C - d) / C^2.
    mean_ms = (
        sum((a_ms + b_ms) / 2 * (b - a) * (2 * cylinders - a - b) for (a, a_ms), (b, b_ms) in spans)
        / cylinders**2
    )
    sheet = (cylinders, measured[0][1], mean_ms, measured[-1][1])
    errors = {
        distance: abs(_engine.seek_ms(distance, *sheet) / ms - 1) for distance, ms in measured
    }
    # The measured curves have steps where the servo changes mode, which no smooth curve follows.
    assert statistics.mean(errors.values()) < 0.04
    assert sum(error < 0.1 for error in errors.values()) > 0.9 * len(errors)


def test_queue_depth_raises_iops_as_on_a_real_drive(samples):
    def measured(depth):
        text = (samples / "fio" / "hdd7k2-samsungf1" / f"randread-{depth}-1.json").read_text()
        return json.loads(text)["jobs"][0]["read"]["iops"]

    whole_drive = {"disk_rpm": 7200, "active_gb": 1800}
    for depth in (2, 4, 8, 16, 32):
        gain = iops(threads=depth, **whole_drive) / iops(threads=1, **whole_drive)
        assert gain == pytest.approx(measured(depth) / measured(1), rel=0.1)


def test_one_read_takes_a_mean_seek_and_half_a_turn():
    metrics = evaluate(**BARE_DRIVE, threads=1, disk_rpm=7200, active_gb=1820).metrics
    assert metrics["disk_response_ms"] == pytest.approx(0.2 + 7.4 + 60_000 / 7200 / 2, rel=0.03)


def test_an_ssd_works_in_parallel_up_to_a_ceiling():
    one, four, many, more = (
        iops(disk_rpm="ssd", threads=n, aliases=255, cpus=32) for n in (1, 4, 128, 256)
    )
    assert four > 3.5 * one
    assert more == pytest.approx(many, rel=0.05)


@pytest.mark.parametrize(("raid", "operations"), [(10, 2), (5, 4), (6, 6)])
def test_a_random_write_costs_its_raid_penalty(raid, operations):
    def busy_ms_each(read_pct):
        load = {
            "drives_per_rank": 8,
            "raid": raid,
            "arrival_per_s": 10,
            "active_gb": 1,
            "nvs_gb": 0.01,
        }
        metrics = evaluate(**(BARE_DRIVE | load), read_pct=read_pct).metrics
        return metrics["disk_util_pct"] / metrics["iops"]

    assert busy_ms_each(0) / busy_ms_each(100) == pytest.approx(operations, rel=0.15)
