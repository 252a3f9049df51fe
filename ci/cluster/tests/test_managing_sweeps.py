from urllib.request import urlopen

from ci.cluster.installation import ended
from ci.cluster.kubectl import eventually
from ci.fixtures.ports import unused_port

from iosweep import evaluate
from iosweep.store.records import run_id_prefix


def test_cancel_leaves_no_pod_and_resume_completes_the_sweep(release, long):
    expected = long.expected
    sweep = ended(release.start_and_see_running(long.spec, "cancelled", workers=2)).json
    its_own = f"iosweep/sweep={sweep['uuid']}"
    assert len(release.kubectl.names("pods", its_own)) == 4

    cancelled = release.iosweep("cancel", "cancelled")
    assert cancelled["state"] == "cancelled"
    assert 0 < cancelled["done"] < long.points
    assert release.kubectl.names("pods,rayjobs,rayclusters", its_own) == []
    (own,) = release.mlflow_runs(sweep["uuid"], "sweep")
    assert own["info"]["status"] == "KILLED"

    release.assert_holds(release.iosweep("resume", "cancelled"), expected)

    release.iosweep("delete", "cancelled")
    assert "cancelled" in ended(release.start("status", sweep["sweep"]), 2).errors
    assert release.kubectl.names("pods,rayjobs", its_own) == []
    assert release.mlflow_runs(sweep["uuid"]) == []


def test_resume_tracks_a_sweep_that_mlflow_has_lost(release, short):
    sweep = release.iosweep("submit", short.spec, "--workers=1", "--wait")
    release.sql(f"DELETE FROM experiment_tags WHERE value = '{sweep['uuid']}'", "mlflow")
    prefix = run_id_prefix(sweep["uuid"])
    for table in ("params", "tags", "metrics", "latest_metrics", "runs"):
        release.sql(f"DELETE FROM {table} WHERE run_uuid LIKE '{prefix}%'", "mlflow")

    release.assert_holds(release.iosweep("resume", sweep["uuid"], "--workers=1"), short.expected)


def test_a_users_system_file_travels_with_the_sweep(release, tmp_path):
    system = tmp_path / "site.yaml"
    system.write_text("extends: zec12-ds8800\nconstants: {ssd: {read_us: 900}}")
    given = {"system": system, "workload": "random_io", "disk_rpm": "ssd"}
    expected = [evaluate(**given, threads=threads).metrics["iops"] for threads in (1, 2)]
    axes = (f"{name}={value}" for name, value in given.items())
    sweep = release.iosweep("submit", *axes, "threads=1,2", "--name=own", "--workers=1")
    system.unlink()

    eventually(lambda: release.points_done("own") == 2)
    assert [row["iops"] for row in release.iosweep("results", sweep["uuid"])] == expected


def test_a_trace_travels_with_the_sweep(release, tmp_path):
    trace = tmp_path / "pages.txt"
    trace.write_text("1\n2\n3\n" * 10)
    axes = ("workload=trace", f"trace_file={trace}", "buffer_pool_gb=8KB,12KB")
    sweep = release.iosweep("submit", *axes, "--workers=1")
    trace.unlink()

    eventually(lambda: release.points_done(sweep["name"]) == 2)
    assert [row["pool_misses"] for row in release.iosweep("results", sweep["uuid"])] == [30, 3]


def test_a_sweep_that_runs_on_the_users_machine_is_kept_in_the_cluster_and_shown_by_ui(
    release, short
):
    sweep = release.iosweep("run", short.spec, "--name=from here")
    release.assert_holds(sweep, short.expected)

    ui = release.start("ui", "--port", port := unused_port())
    ui.wait_until(lambda: "Ctrl-C" in ui.output + ui.errors)
    with urlopen(f"http://127.0.0.1:{port}/sweeps.csv") as page:
        assert sweep["uuid"] in page.read().decode()
