import json

import pytest
from ci.cluster.installation import ended
from ci.cluster.kubectl import eventually

SPEC = """
name: tonight
base: {workload: table_scan, table_pages: 2000, precision_pct: 0}
sweep: {disk_rpm: [10k, ssd]}
"""
WRITES = """
import os, psycopg
with psycopg.connect(os.environ["IOSWEEP_DATABASE_URL"], autocommit=True) as database:
    database.execute("SET default_transaction_read_only = off")
    try:
        database.execute("DELETE FROM store_logs WHERE false")
    except psycopg.errors.InsufficientPrivilege:
        print("refused")
"""


@pytest.fixture
def nightly(release):
    yield release
    release.install()
    release.kubectl("delete", "jobs", "--selector", release.selecting("nightly"))


def ended_nights(release):
    """Their pods' names and exit statuses."""
    return [
        (pod["metadata"]["name"], status["containerStatuses"][0]["state"]["terminated"]["exitCode"])
        for pod in release.kubectl.items("pods", release.selecting("nightly"))
        if (status := pod["status"])["phase"] in ("Succeeded", "Failed")
    ]


def test_the_cronjob_fires_and_its_verdict_reaches_the_dashboard_and_mlflow(nightly, tmp_path):
    (tmp_path / "tonight.yaml").write_text(SPEC)
    ended(nightly.start("regress", tmp_path / "tonight.yaml", "--accept"))
    nightly.install(nightly={"schedule": "* * * * *", "files": {"tonight.yaml": SPEC}})
    eventually(lambda: nightly.pods("nightly"))
    nightly.install(nightly={"files": {"tonight.yaml": SPEC}})

    pod, status = eventually(lambda: ended_nights(nightly))[0]
    assert status == 0, nightly.kubectl("logs", pod)
    assert "passed" in nightly.ask("dashboard", "/nightly.csv")
    sweep = nightly.iosweep("status", "tonight")
    (own,) = nightly.mlflow_runs(sweep["uuid"], "sweep")
    assert {"key": "iosweep.verdict", "value": "passed"} in own["data"]["tags"]
    assert sweep["sweep"] in nightly.ask("dashboard", "/sweeps.csv")


def test_a_night_that_overlaps_another_steps_aside(nightly):
    endless = json.dumps({"name": "slow", "sweep": {"disk_rpm": ["10k", "ssd"]}, "seeds": 10_000})
    nightly.install(nightly={"files": {"slow.yaml": endless}})
    nightly.kubectl("create", "job", "first", "--from=cronjob/iosweep-nightly")
    eventually(lambda: nightly.points_done("slow") or ended_nights(nightly))
    nightly.kubectl("create", "job", "second", "--from=cronjob/iosweep-nightly")

    pod, status = eventually(lambda: ended_nights(nightly))[0]
    assert (pod.partition("-")[0], status) == ("second", 1)
    assert "steps aside" in nightly.kubectl("logs", pod)


def test_the_dashboard_can_read_and_cannot_write(release):
    assert release.ask("dashboard", "/sweeps.csv")
    assert release.kubectl.python(*release.pods("dashboard"), WRITES) == "refused"
