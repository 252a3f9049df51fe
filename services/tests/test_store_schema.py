import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from ci.fixtures import made_up, released_store

from iosweep.analysis.query import ResultQuery
from iosweep.cli import main
from iosweep.errors import ServiceError
from iosweep.store import open_store, schema, tables, views


def run_sql(store, *statements):
    with store.database.writing() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def read_sql(store, query):
    with store.database.reading() as connection:
        return [dict(row) for row in connection.exec_driver_sql(query).mappings()]


def test_the_migrations_build_the_declared_tables(module_store):
    with module_store.database.reading() as connection:
        options = {"version_table": schema.VERSION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, tables.metadata) == []
    history = ScriptDirectory(Path(schema.__file__).parent / "migrations").walk_revisions()
    assert [script.revision for script in history][::-1] == schema.REVISIONS


def test_migrations_only_add():
    """A job on the image before may still be writing."""
    for script in (Path(schema.__file__).parent / "migrations/versions").glob("r*.py"):
        operations = set(re.findall(r"\bop\.(\w+)", script.read_text()))
        assert operations
        assert operations <= {"create_table", "create_index", "add_column"}, script.name


def test_the_views_agree_with_the_export(module_store):
    sweep = made_up.finished(module_store, made_up.seeds(12, "viewed"))
    module_store.mark_tracked(sweep, 3, {10: "chosen"})

    viewed = read_sql(module_store, "SELECT * FROM iosweep_results WHERE sweep = 'viewed-1'")
    exported = list(ResultQuery(module_store, sweep).rows())
    for row in viewed:
        assert exported[row["point"]].items() <= row.items()
    assert len(viewed) == 12
    (listed,) = read_sql(module_store, "SELECT * FROM iosweep_sweeps WHERE name = 'viewed'")
    assert (listed["sweep"], listed["state"], listed["done"]) == ("viewed-1", "done", 12)
    with module_store.database.reading() as connection:
        columns = views.column_names(connection, "iosweep_failures")
    assert columns == ["sweep", "point", "error", "params"]


def test_two_sweeps_and_a_reader_start_at_once_on_an_empty_database(store_url):
    prologue = "import alembic.command; from iosweep.store import open_store; print(); input()\n"
    write = (
        "print(open_store(url).create(name='a', spec={}, axes=[], points=1, "
        "model_version='', plan_digest='').label)"
    )
    read = "store = open_store(url, read_only=True)\nwhile not store.sweeps(): time.sleep(0.005)"
    processes = [
        subprocess.Popen(
            [sys.executable, "-u", "-c", f"import time; url = {store_url!r}; {prologue}{code}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for code in (write, write, read)
    ]
    try:
        for process in processes:
            process.stdout.readline()
        for process in processes:
            print(file=process.stdin, flush=True)
        printed = [process.communicate(timeout=120)[0].strip() for process in processes]
    finally:
        for process in processes:
            process.kill()
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert sorted(printed) == ["", "a-1", "a-2"]


def test_who_may_not_migrate_changes_nothing(store_url, iosweep_home, monkeypatch):
    with open_store(store_url, read_only=True) as reader:
        assert reader.sweeps() == []
        with monkeypatch.context() as patch, pytest.raises(ServiceError, match="db upgrade"):
            patch.setenv("IOSWEEP_MIGRATE", "0")
            open_store(store_url)
        assert reader.schema.revision is None
        assert not list(iosweep_home.iterdir())

        with open_store(store_url) as store:
            sweep = made_up.queued(store, made_up.seeds(2))
        assert reader.sweeps() == [sweep]
        with pytest.raises(ServiceError, match=r"read-?only"):
            reader.log(sweep, "hello")


def test_a_newly_declared_column_is_added_and_old_rows_read_as_null(store, store_url):
    sweep = made_up.finished(store, made_up.seeds(2))
    run_sql(
        store,
        "DROP VIEW iosweep_results",
        "ALTER TABLE store_results DROP COLUMN iops",
        "ALTER TABLE store_results DROP COLUMN cpus",
        "ALTER TABLE store_settings DROP COLUMN cpus",
    )
    with store.database.writing() as connection:
        older = views.definitions(connection)["iosweep_results"]
        store.database.backend.replace_view(connection, "iosweep_results", older)
    run_sql(store, "CREATE VIEW mine AS SELECT seed FROM iosweep_results")

    with open_store(store_url, migrate=False) as client:
        before = list(ResultQuery(client, sweep).rows())
        assert client.schema.lacks == ["iops", "cpus"]
    assert [(row["seed"], row["iops"]) for row in before] == [(1, None), (2, None)]

    with open_store(store_url) as upgraded:
        assert list(ResultQuery(upgraded, sweep).rows()) == before
        assert list(read_sql(upgraded, "SELECT * FROM iosweep_results")[0])[-2:] == ["iops", "cpus"]
        assert len(read_sql(upgraded, "SELECT * FROM mine")) == 2


def test_a_newer_database_is_refused_untouched(store, capsys):
    run_sql(
        store,
        "UPDATE store_version SET version_num = '9999'",
        "DROP VIEW iosweep_results",
        "ALTER TABLE store_results DROP COLUMN iops",
    )
    for command in (["list"], ["db", "upgrade"]):
        assert main(command) == 1
        assert "from a newer iosweep (schema 9999" in capsys.readouterr().err
    with open_store(read_only=True) as reader, pytest.raises(ServiceError, match="newer"):
        reader.sweeps()
    with store.database.reading() as connection:
        assert "iops" not in views.column_names(connection, "store_results")


def test_another_alembic_history_can_share_the_database(iosweep_home):
    with closing(sqlite3.connect(iosweep_home / "iosweep.db")) as other:
        other.executescript("CREATE TABLE alembic_version AS SELECT 'f4a9' AS version_num")
    with open_store() as store:
        assert read_sql(store, "SELECT * FROM alembic_version") == [{"version_num": "f4a9"}]
        assert read_sql(store, "PRAGMA journal_mode") == [{"journal_mode": "wal"}]


@pytest.mark.parametrize("revision", schema.REVISIONS)
def test_a_store_of_each_schema_upgrades_with_its_data(revision, iosweep_home):
    shutil.copy(released_store.path(revision), iosweep_home / "iosweep.db")

    assert main(["db", "upgrade"]) == 0
    with open_store() as store:
        test_the_migrations_build_the_declared_tables(store)
        sweep = store.find("released")
        rows = list(ResultQuery(store, sweep).rows())
        assert [(row["disk_rpm"], row["elapsed_s"], row["cost"]) for row in rows] == [
            (7200, 1 / 7, 100),
            (15000, 1 / 7, 200),
        ]
        assert [row["mlflow_run_id"] for row in rows] == [sweep.run_id(0), "chosen"]
        assert (sweep.state, store.failures(sweep)[0].error) == ("failed", "it panicked")
        assert store.skip_reasons(sweep) == {"impossible": 1}
        assert store.inputs(sweep)[0].content == b"ranks: 4\n"
        assert made_up.finished(store, made_up.seeds(2, "released")).label == "released-2"
