import json

from ci.fixtures import made_up

from iosweep.cli import main
from iosweep.store import BatchBuilder, open_store


def test_looking_creates_no_store(iosweep_home, capsys):
    assert main(["list", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == []
    assert main(["status", "scan"]) == 2
    assert "iosweep run quickstart" in capsys.readouterr().err
    assert not list(iosweep_home.iterdir())


def test_list_status_and_results_tell_of_failed_and_skipped_points(capsys):
    with open_store() as store:
        sweep = made_up.queued(store, made_up.seeds(4, "[b]1st try"))
        others = BatchBuilder(sweep.axes)
        others.fail(2, {"seed": 3}, "it panicked \x1b[2J")
        others.skip(3, "no zHPF here")
        writer = store.acquire(sweep)
        writer.write(made_up.batch(sweep, [0, 1]), others.finish())
        writer.release("failed", "1 point failed")

    def printed(*arguments):
        assert main(arguments) == 0
        return capsys.readouterr()

    status = json.loads(printed("status", sweep.name, "--json").out)
    counts = {"points": 4, "done": 2, "failed": 1, "cached": 0, "skipped": 1}
    assert status.items() >= {"sweep": sweep.label, "state": "failed", **counts}.items()
    assert status["failures"][0]["params"] == {"seed": 3}
    (listed,) = json.loads(printed("list", "--json").out)
    assert listed.items() <= status.items()

    assert "[b]1st try-1  failed" in printed("list").out
    text, advice = printed("status", sweep.uuid)
    assert "seed=3: it panicked \\x1b[2J" in text
    assert "1 point: no zHPF here" in text
    assert "iosweep resume '[b]1st try-1'" in advice
    assert "no result for 1 of its 4 points" in printed("results", sweep.label).err


def test_delete_takes_the_mlflow_experiment_along(monkeypatch, capsys):
    seen = []

    def delete_experiment(store, sweep):
        seen.append(store.refresh(sweep).label)

    monkeypatch.setattr("iosweep.tracking.delete_experiment", delete_experiment)
    with open_store() as store:
        first, _ = (made_up.finished(store, made_up.seeds(2)) for _ in range(2))
        assert main(["delete", "scan"]) == 0
        assert (seen, store.sweeps()) == (["scan-2"], [first])
    assert capsys.readouterr().out == "Deleted scan-2 and its 2 results.\n"


def test_delete_waits_for_the_driver_and_for_mlflow(postgres, monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", postgres.url("no_such_database"))
    with open_store() as store:
        sweep = made_up.queued(store, made_up.seeds(2))
        writer = store.acquire(sweep)
        store.set_experiment(sweep, "1")
        assert main(["delete", "scan"]) == 1
        assert "is running" in capsys.readouterr().err
        writer.release("done")

        assert main(["delete", "scan"]) == 1
        assert "--keep-mlflow" in capsys.readouterr().err
        assert len(store.sweeps()) == 1
        assert main(["delete", "scan", "--keep-mlflow"]) == 0
        assert store.sweeps() == []
