"""Ordinary slips that must cost no sweep, and mistake none for another."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from ci.fixtures import made_up
from ci.fixtures.sweeps import DEADLINE_S, NEAR_FREE, wait_until
from ci.fixtures.tracking import point_runs, sweep_run

import iosweep
from iosweep.cli import main
from iosweep.store import open_store
from iosweep.sweep import search_sweep
from iosweep.sweep.scheduler import Scheduler
from iosweep.sweep.stopping import stopping_on_signals

FREE = ["workload=table_scan", "table_pages=100", "cache_state=resident", "--name=n"]
RUN = [sys.executable, "-m", "iosweep", "run", *FREE, "--workers=1"]


def test_a_word_that_is_one_sweeps_label_and_anothers_name_is_refused(local_store, cli):
    first, second = (made_up.finished(local_store, made_up.seeds(1, n)) for n in ("p", "p-1"))
    for command in (["delete", "p-1", "-y"], ["results", "p-1"]):
        cli(*command, status=2)
        assert first.uuid in cli.errors
        assert "p-1-1" in cli.errors
    assert [local_store.find(word) for word in ("p", first.uuid, "p-1-1")] == [first, first, second]
    assert local_store.find("p-1", label_first=True) == first


def test_a_store_deletes_only_what_it_tracked_itself(mlflow_uri, tmp_path, monkeypatch):
    assert main(["run", *FREE, "seed=1,2"]) == 0
    with open_store() as store:
        uuid = store.find("n").uuid
    for name, commands in (("a", []), ("b", [["resume", "n", "--track-only"]])):
        with monkeypatch.context() as patch:
            patch.setenv("IOSWEEP_DATABASE_URL", f"sqlite:///{tmp_path}/{name}.db")
            for command in (["db", "copy"], *commands, ["delete", "n", "-y"]):
                assert main(command) == 0
        assert len(point_runs(mlflow_uri, uuid)) == 2
    assert main(["delete", "n", "-y"]) == 0
    assert point_runs(mlflow_uri, uuid) == []


def status_with_no_reader(*command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        return subprocess.run(command, stdout=closed, stderr=closed, check=False).returncode


def test_a_sweep_outlasts_the_reader_of_its_output(mlflow_uri):
    assert status_with_no_reader(*RUN, "seed=1,2") == 0
    assert len(iosweep.results("n")) == 2


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("optimize SPEC --minimize elapsed_s", 0),
        ("optimize SPEC --minimize elapsed_s --require elapsed_s<=0", 1),
        ("regress SPEC --accept", 0),
    ],
)
def test_a_verdict_does_not_depend_on_being_read(mlflow_uri, tmp_path, words, status):
    spec = tmp_path / "spec.json"
    spec.write_text(json.dumps({"base": NEAR_FREE, "sweep": {"cpus": [2, 4]}}))
    command = words.replace("SPEC", str(spec)).split()
    assert status_with_no_reader(sys.executable, "-m", "iosweep", *command) == status


def test_closing_the_terminal_stops_a_sweep_as_sigterm_does(mlflow_uri, faults):
    faults.hold_after(1)
    master, terminal = pty.openpty()
    with subprocess.Popen(
        ["env", "--default-signal=HUP", "setsid", "--ctty", *RUN, "seed=1,2"],
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
        env=os.environ | faults.environment,
    ) as driver:
        try:
            with open_store() as store:
                wait_until(lambda: faults.held() and store.find("n").experiment_id)
                os.close(terminal)
                os.close(master)
                assert driver.wait(DEADLINE_S) == 128 + signal.SIGHUP
                sweep = store.find("n")
        finally:
            driver.kill()
    assert (sweep.state, sweep.message, sweep.done) == ("interrupted", "Stopped by SIGHUP.", 1)
    assert sweep_run(mlflow_uri, sweep.uuid).info.status == "KILLED"


def test_nohup_is_obeyed():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with stopping_on_signals():
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, before)


@pytest.mark.parametrize(
    "question",
    [
        "optimize workload=oltp ranks=1,2,4,8 threads=1,2,3,4,5,6 --minimize tx_response_ms",
        "breakeven workload=oltp threads=1,2,4,8,16,32 --axis threads --between ranks=1,2 "
        "--metric tx_response_ms",
    ],
    ids=["optimize", "breakeven"],
)
def test_a_search_stores_its_points_as_it_goes_and_goes_on_from_them(
    question, ask, formula, monkeypatch
):
    simulated, stored_meanwhile = [], []

    def measure(params):
        simulated.append((params["ranks"], params["threads"], params["seed"]))
        return {"tx_response_ms": params["threads"] / params["ranks"] + params["ranks"]}

    def land_or_interrupt(scheduler, future, land=Scheduler._land):
        if scheduler.effort.points > 5:
            stored_meanwhile.extend(sweep.done for sweep in store.sweeps())
            signal.raise_signal(signal.SIGTERM)
        return land(scheduler, future)

    formula(measure)
    with open_store() as store:
        with monkeypatch.context() as patch:
            patch.setattr(Scheduler, "_land", land_or_interrupt)
            patch.setattr(Scheduler, "_batch_size", lambda *_: 2)
            patch.setattr(search_sweep, "_COMMIT_S", 0)
            patch.setattr(search_sweep, "_WORK_PER_COMMIT", 0)
            ask.text(f"{question} --name n", status=143)
        assert "n-1 keeps 6 results, and the same command goes on" in ask.errors
        assert (stored_meanwhile, store.find("n").state) == ([6], "interrupted")
        kept = set(simulated[:6])
        simulated.clear()

        ask(f"{question} --name n")
        assert (store.find("n").state, store.find("n").cached) == ("done", 6)
        assert kept.isdisjoint(simulated)
        assert ask("resume n-1")["state"] == "done"


FILL_THE_DISK = """
import contextlib, itertools, os, sys
from ci.fixtures import made_up
from iosweep.errors import ServiceError
from iosweep.store import BatchBuilder, open_store
from iosweep.tracking.destination import connect
from iosweep.tracking.catching_up import Projection
from iosweep.tracking.settings import Location
from iosweep_model import METRICS

metrics = {name: 0.1 for name, metric in METRICS.items() if metric.type is float}
with open_store() as store, contextlib.suppress(ServiceError):
    made_up.finished(store, made_up.seeds(3, "small"))
    writer = store.acquire(made_up.queued(store, made_up.seeds(10**6, "large")))
    for first in itertools.count(0, 2000):
        builder = BatchBuilder(["seed"])
        for index in range(first, first + 2000):
            builder.add(index, os.urandom(16), {"seed": index + 1}, metrics)
        writer.write(builder.finish())
        if sys.argv[1] == "mlflow.db":
            with connect(Location.named()) as destination:
                Projection(store, writer.sweep, destination).advance()
"""


@pytest.mark.parametrize("filler", ["iosweep.db", "mlflow.db"])
def test_deleting_works_on_a_full_disk_and_gives_the_room_back(
    filler, small_disk, mlflow_template, start, tmp_path, monkeypatch
):
    prefix, disk = small_disk
    shutil.copy(mlflow_template, disk / "mlflow.db")
    monkeypatch.setenv("IOSWEEP_HOME", str(tmp_path / "disk"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    subprocess.run([*prefix, sys.executable, "-c", FILL_THE_DISK, filler], check=True)
    with pytest.raises(OSError, match="No space"):
        (disk / "ballast").write_bytes(bytes(21 * 2**20))
    assert (disk / filler).stat().st_size > 8 * 2**20

    start("delete", "large", prefix=prefix).ends_with(0)
    assert sum(file.stat().st_size for file in disk.glob("*.db*")) < 2 * 2**20
    assert len(start("results", "small", "--json", prefix=prefix).ends_with(0).json) == 3


@pytest.mark.parametrize("auto_vacuum", ["INCREMENTAL", "NONE"], ids=["new", "released"])
def test_deleting_shrinks_the_file(auto_vacuum, local_store, iosweep_home):
    with local_store.database.reading() as connection:
        connection.connection.executescript(f"PRAGMA auto_vacuum = {auto_vacuum}; VACUUM")
    sweep = made_up.queued(local_store, made_up.seeds(1))
    local_store.log(sweep, "x" * 10 * 2**20)
    local_store.delete(sweep)
    assert sum(file.stat().st_size for file in iosweep_home.glob("iosweep.db*")) < 2**20
