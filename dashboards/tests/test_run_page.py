import shlex

import pytest
from ci.fixtures import made_up
from ci.fixtures.browser import plotted, settled
from ci.fixtures.dashboard_client import page
from playwright.sync_api import expect

from iosweep.formatting import display
from iosweep.spec import load_spec
from iosweep.store import InputFile
from iosweep.tracking.links import run_url
from iosweep_model import evaluate

BASE = {"workload": "skip_sequential", "table_pages": 50_000}


def stored(store, name, base=BASE, measure=made_up.by_seed, **options):
    spec = {"name": name, "base": base, "sweep": {"skip_distance": [4, 9]}}
    sweep = made_up.queued(store, spec, **options)
    writer = store.acquire(sweep)
    writer.write(made_up.batch(sweep, range(2), measure))
    return writer.release("done")


def test_a_run_shows_the_store_and_its_sliders_the_model(site, tab):
    sweep = stored(site.store, "scan", measure=lambda params: evaluate(**params).metrics)
    site.store.set_experiment(sweep, "7")
    site.store.mark_tracked(sweep, 2)
    result = evaluate(**BASE, skip_distance=9)
    tab.goto("/run?sweep=scan-1&point=1")
    expect(tab.locator(".tiles")).to_contain_text(display("elapsed_s", result.metrics["elapsed_s"]))
    layers = {trace["name"]: trace["x"][0] / 100 for trace in plotted(tab, "layers")}
    assert layers == pytest.approx({k: share for k, share in result.time_by_layer.items() if share})
    link = run_url("7", sweep.run_id(1), "http://127.0.0.1:5000")
    expect(tab.get_by_role("link", name="MLflow run")).to_have_attribute("href", link)
    trust = tab.get_by_role("region", name="How far to trust it")
    expect(trust.locator(".badge")).to_have_text(result.metrics["evidence"])
    expect(tab.get_by_label("sampling_pct")).to_have_count(0)

    settled(tab).get_by_label("disk_rpm").press("End")
    on_ssd = evaluate(**BASE, skip_distance=9, disk_rpm="ssd").metrics
    expect(tab.locator(".tiles")).to_contain_text(display("elapsed_s", on_ssd["elapsed_s"]))
    expect(tab.get_by_label("disk_rpm")).to_be_focused()
    words = shlex.split(tab.locator(".command code").inner_text())
    assert evaluate(**dict(word.split("=") for word in words[2:])).metrics == on_ssd

    tab.get_by_role("link", name="Reset").click()
    expect(tab.locator(".slider output").first).to_have_text(str(result.params["disk_rpm"]))
    expect(tab.get_by_label("disk_rpm")).to_have_value("2")


def test_another_model_version_is_pointed_out(site):
    stored(site.store, "old", model_version="0ld")
    assert "made with model 0ld" in page(site.url, "/run?sweep=old").text


def test_a_system_comes_from_the_store_and_never_from_the_servers_files(site, tmp_path):
    file = tmp_path / "site.yaml"
    file.write_text("extends: z14-ds8880\n")
    base = BASE | {"system": str(file)}
    (name,) = load_spec({"name": "n", "base": base}).files
    stored(site.store, "kept", base, inputs=[InputFile(name, file.read_bytes())])
    stored(site.store, "lost", base)
    stored(site.store, "preset")
    file.write_text("private: text\n")

    assert "layers" in page(site.url, "/run?sweep=kept&buffer_pool_gb=3").figures
    assert "has no copy of its system" in page(site.url, "/run?sweep=lost").text
    named = page(site.url, f"/run?sweep=preset&system={file}&trace_file={file}")
    assert "layers" in named.figures
    assert "private" not in named.text
    assert str(file) not in named.text


def test_a_point_past_the_limits_keeps_its_stored_numbers(site, monkeypatch):
    monkeypatch.setattr("iosweep_dashboards.run.simulation.CPU_S", 1)
    endless = {"workload": "mixed", "precision_pct": 0, "table_pages": 40_000_000}
    stored(site.store, "long", endless, lambda _: {"query_s": 4321.0})
    reply = page(site.url, "/run?sweep=long")
    assert "more than the 1 s of processor time" in reply.text
    assert "4,321 s" in reply.text


def test_a_value_out_of_range_is_refused(site):
    stored(site.store, "range")
    assert "out of range" in page(site.url, "/run?sweep=range&disk_rpm=150000").problem
    assert "no result for point 2" in page(site.url, "/run?sweep=range&point=2").problem
