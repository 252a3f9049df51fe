"""The tracking process, as a driver sees it."""

import logging
import subprocess
import sys

import psutil
import psycopg
import pytest
from ci.fixtures.ports import unused_port
from ci.fixtures.processes import is_alive, named
from ci.fixtures.staged import StagedSweep
from ci.fixtures.sweeps import wait_until
from ci.fixtures.tracking import point_runs, sweep_run
from psycopg import sql

from iosweep.tracking import Tracker

PASSWORD = "p@ss:/%[x]#?$ y"


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


def followers():
    return named(psutil.Process().children(recursive=True), "-m iosweep.tracking.follower")


def test_points_are_tracked_while_the_sweep_runs_without_loading_mlflow(mlflow_uri, store, caplog):
    staged, reported = StagedSweep(store).commit([1]), []
    with Tracker(store, staged.sweep) as tracker:
        staged.commit([0, 5])
        wait_until(lambda: staged.sweep.tracked == 3)
        (follower,) = followers()
        assert not any("pandas" in part.path for part in follower.memory_maps())
        staged.commit([2, 3, 4])
        assert tracker.finish("done", reported.append)
    assert reported[-1] == len(point_runs(mlflow_uri, staged.uuid)) == 6
    assert sweep_run(mlflow_uri, staged.uuid).info.status == "FINISHED"
    assert not followers()
    assert not warnings(caplog)


def test_an_interruption_kills_the_run(mlflow_uri, local_store):
    staged = StagedSweep(local_store).commit([0])
    with Tracker(local_store, staged.sweep) as tracker:
        wait_until(lambda: staged.sweep.tracked)
        tracker.finish("interrupted")
        tracker.finish("interrupted")  # a second signal
    assert sweep_run(mlflow_uri, staged.uuid).info.status == "KILLED"


def test_the_tracker_of_a_driver_that_lost_its_lease_writes_no_more(mlflow_uri, local_store):
    staged = StagedSweep(local_store).commit([0])
    with Tracker(local_store, staged.sweep) as tracker:
        wait_until(lambda: staged.sweep.tracked)
        staged.writer.release("interrupted")
        wait_until(lambda: not followers())
        assert not tracker.finish("interrupted")
    assert sweep_run(mlflow_uri, staged.uuid).info.status == "RUNNING"


def test_it_ends_with_a_driver_that_is_killed(mlflow_uri, local_store):
    script = (
        "import sys; from iosweep.store import open_store; from iosweep.tracking import Tracker\n"
        "store = open_store(); tracker = Tracker(store, store.find('staged')); sys.stdin.read()"
    )
    staged = StagedSweep(local_store).commit()
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as driver:
        wait_until(lambda: staged.sweep.tracked)
        (follower,) = followers()
        driver.kill()
    wait_until(lambda: not is_alive(follower))


def test_an_unreachable_database_gets_one_warning_without_its_password(
    local_store, monkeypatch, caplog
):
    monkeypatch.setenv(
        "MLFLOW_TRACKING_URI", f"postgres://me:{PASSWORD}@127.0.0.1:{unused_port()}/x"
    )
    staged = StagedSweep(local_store).commit()
    assert not Tracker(local_store, staged.sweep).finish("done")
    (warning,) = warnings(caplog)
    assert "MLflow at postgresql://me:***@127.0.0.1" in warning
    assert "p@ss" not in warning


def test_a_tracker_that_hangs_is_left_behind(mlflow_uri, local_store, monkeypatch, caplog):
    monkeypatch.setattr("iosweep.tracking.tracker._SILENCE_S", 0.2)
    with Tracker(local_store, StagedSweep(local_store).commit().sweep) as tracker:
        wait_until(followers)
        followers()[0].suspend()
        assert not tracker.finish("done")
    assert "does not answer" in warnings(caplog)[0]
    assert not followers()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_two_sweeps_start_at_once_on_an_empty_database(
    kind, request, local_store, iosweep_home, monkeypatch, caplog
):
    uri = f"sqlite:///{iosweep_home}/mlflow.db"
    if kind == "postgresql":
        postgres = request.getfixturevalue("postgres")
        with psycopg.connect(postgres.url(), autocommit=True) as connection:
            connection.execute(sql.SQL("CREATE ROLE tracker LOGIN PASSWORD {}").format(PASSWORD))
            connection.execute("CREATE DATABASE tracker OWNER tracker")
        uri = f"postgres://tracker:{PASSWORD}@127.0.0.1:{postgres.port}/tracker"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    sweeps = [StagedSweep(local_store).commit() for _ in range(2)]
    trackers = [Tracker(local_store, staged.sweep) for staged in sweeps]
    assert [tracker.finish("done") for tracker in trackers] == [True, True]
    assert not warnings(caplog)
    for staged in sweeps:
        runs = [*point_runs(uri, staged.uuid), sweep_run(uri, staged.uuid)]
        assert len(runs) == 7
        assert "p@ss" not in repr(runs)
        assert "p%40ss" not in repr(runs)
