import json
import shutil

from ci.cluster.installation import ended, locally
from ci.cluster.kubectl import eventually
from ci.fixtures.dashboard_client import page_request

from iosweep.spec.shipped import shipped_reports

SITE = "extends: zec12-ds8800\nconstants: {ssd: {read_us: 900}}"
SEARCHES = {
    "optimize": "--minimize=elapsed_s",
    "sensitivity": "--metric=elapsed_s",
    "breakeven": "--axis=table_pages --between=disk_rpm=10k,ssd --metric=elapsed_s",
}
SMALL_SITE = """
defaults: {processor_model: 8561-702, storage: ds8900f}
pools:
  data: {size_gb: 64, active_gb: 1}
classes:
  card: {arrival_per_s: 500, base_cpu_per_tx_ms: 2, update_pct: 0, getpages: {data: 2}}
"""
PLAN = {
    "options": {"today": {}, "engines": {"set": {"processor_model": "8561-708"}, "price": 700}},
    "plan": {"growth_pct": 25, "years": 5, "require": ["cpu_util_pct<=90"]},
}


def without_labels(answer):
    """It leaves out what differs between two stores."""
    if isinstance(answer, dict):
        kept = answer.keys() - {"sweep", "mlflow_run_id"}
        return {key: without_labels(answer[key]) for key in kept}
    return list(map(without_labels, answer)) if isinstance(answer, list) else answer


def test_searches_on_a_users_file_are_answered_with_no_client_left(release, tmp_path):
    (tmp_path / "site.yaml").write_text(SITE)
    base = {"system": "site.yaml", "workload": "table_scan", "precision_pct": 10}
    spec = {"base": base, "sweep": {"disk_rpm": ["10k", "ssd"], "table_pages": [200, 400]}}
    (tmp_path / "scan.yaml").write_text(json.dumps(spec))
    questions = [(kind, tmp_path / "scan.yaml", *SEARCHES[kind].split()) for kind in SEARCHES]
    expected = [locally(tmp_path, *question) for question in questions]

    jobs = [release.iosweep(*question, "--submit", "--no-cache") for question in questions]
    (tmp_path / "site.yaml").unlink()
    names = ", ".join(f"'{job['name']}'" for job in jobs)
    ended_jobs = f"name IN ({names}) AND state IN ('done', 'failed')"
    count = f"SELECT count(*) FROM iosweep_sweeps WHERE {ended_jobs}"
    eventually(lambda: int(release.sql(count)) == len(jobs))

    listed = release.ask("dashboard", *page_request("/answers"))
    for job, local in zip(jobs, expected, strict=True):
        answer = release.iosweep("answer", job["sweep"])
        assert without_labels(answer) == without_labels(local)
        assert answer["sweep"] in listed
        assert "iosweep answer" in ended(release.start("status", job["sweep"])).output


def test_a_plan_equals_the_local_one_though_its_head_is_deleted_midway(release, slow, tmp_path):
    (tmp_path / "site.yaml").write_text(SMALL_SITE)
    base = {"system": "site.yaml", "precision_pct": 10, "seed": slow[0].get("seed", 1)}
    (tmp_path / "offers.yaml").write_text(json.dumps(PLAN | {"base": base}))
    question = ("plan", tmp_path / "offers.yaml", "--start=2027-01")
    expected = locally(tmp_path, *question)
    assert expected["schedule"]

    report = tmp_path / "plan.html"
    command = release.start(*question, "--submit", "--wait", "--json", f"--report={report}")
    eventually(lambda: release.points_done("offers-plan") > 20 or command.process.poll())
    release.kubectl("delete", "pod", *release.pods("ray-head"), "--grace-period=1")
    assert release.points_done("offers-plan") < expected["evaluations"], "it was over too soon"

    answer = ended(command).json
    assert without_labels(answer) == without_labels(expected)
    assert "starts again" in command.errors
    assert expected["summary"][0] in report.read_text()
    (points,) = (each for each in release.iosweep("list") if each["name"] == "offers-plan")
    assert points["cached"] > 20
    assert len(release.mlflow_runs(points["uuid"])) == points["done"] == expected["evaluations"]


def test_a_sites_reports_are_calibrated_as_they_are_locally(release, tmp_path):
    reports = shutil.copytree(shipped_reports("reports/bank"), tmp_path / "reports")
    here, there = tmp_path / "here.yaml", tmp_path / "there.yaml"
    question = ("calibrate", reports, "precision_pct=10")
    expected = locally(tmp_path, *question, "-o", here)

    found = release.iosweep(*question, "-o", there, "--submit", "--wait")

    assert found == expected | {"output": str(there)}
    assert there.read_text() == here.read_text()
