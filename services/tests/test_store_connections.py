import traceback
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import psycopg
import pytest
from ci.fixtures import made_up
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event

from iosweep.analysis.query import ResultQuery
from iosweep.cli import main
from iosweep.errors import ServiceError
from iosweep.store import StoreFullError, StoreUnavailableError, open_store
from iosweep.store.urls import database_url, shown
from iosweep_model import InputError

AWKWARD = "p@ss:/%[x]#?$ y"


@pytest.mark.parametrize(
    ("text", "password", "public"),
    [
        ("postgres://me@db/x", None, "postgresql://me@db/x"),
        (f"postgresql://me:{AWKWARD}@db:5433/x", AWKWARD, "postgresql://me:***@db:5433/x"),
        (f"postgresql+psycopg2://me:{quote(AWKWARD)}@db/x", AWKWARD, "postgresql://me:***@db/x"),
        ("postgresql://me@db:1/x?password=a@b", "a@b", "postgresql://me:***@db:1/x"),
        ("postgresql://[::1]/x?sslpassword=s", None, "postgresql://[::1]/x"),
        ("postgresql:///x?host=sockets", None, "postgresql:///x?host=sockets"),
        (" sqlite:////data/my sweeps.db\n", None, "/data/my sweeps.db"),
    ],
)
def test_urls_as_people_write_them(text, password, public):
    url = database_url(text)
    assert (url.password, shown(url)) == (password, public)
    assert database_url(url.render_as_string(hide_password=False)) == url


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_any_encoded_password_comes_through(password):
    url = database_url(f"postgres://me:{quote(password)}@db/x")
    assert (url.username, url.password, url.host, url.database) == ("me", password, "db", "x")


@pytest.mark.parametrize(
    "text",
    ["mysql://me:hunter2@db/x", "me:hunter2@db", "postgres://me:hunter2/x", "sqlite://"],
)
def test_a_bad_url_is_refused_without_quoting_it(text):
    with pytest.raises(InputError, match="Write ") as refusal:
        database_url(text)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))


def test_an_awkward_password_connects_and_shows_nowhere(postgres, monkeypatch, capsys):
    with psycopg.connect(postgres.url(), autocommit=True) as admin:
        admin.execute(f"CREATE ROLE awkward LOGIN PASSWORD '{AWKWARD}'")
        admin.execute("CREATE DATABASE awkward OWNER awkward")
    url = f"postgres://awkward:{AWKWARD}@127.0.0.1:{postgres.port}/awkward"
    monkeypatch.setenv("IOSWEEP_DATABASE_URL", url)

    assert [main(["db", "upgrade"]), main(["list"]), main(["status", "x"])] == [0, 0, 2]
    wrong = url.replace(" y@", " z@")
    with pytest.raises(ServiceError, match="password authentication failed") as refusal:
        open_store(wrong)
    said = "".join([*capsys.readouterr(), *traceback.format_exception(refusal.value)])
    assert "awkward:***@" in said
    assert "[x]" not in said
    assert "%5Bx" not in said


def test_a_writer_outlives_a_restart_of_postgresql(own_postgres):
    with open_store(own_postgres.url()) as store:
        sweep = made_up.queued(store, made_up.seeds(6000))
        writer = store.acquire(sweep)
        writer.write(made_up.batch(sweep, range(5990)))
        rest = made_up.batch(sweep, range(5990, 6000))
        export = ResultQuery(store, sweep, columns=["seed"]).chunks()
        next(export)

        own_postgres.stop()
        for act in (lambda: next(export), lambda: writer.write(rest)):
            with pytest.raises(StoreUnavailableError, match="Cannot reach the store postgresql://"):
                act()
        own_postgres.start()
        assert writer.write(rest).done == 6000


def test_a_full_sqlite_database_loses_nothing():
    with open_store() as store:
        sweep = made_up.queued(store, made_up.seeds(500))
        writer = store.acquire(sweep)
        writer.write(made_up.batch(sweep, range(10)))
        rest = made_up.batch(sweep, range(10, 500))

        def forbid_growth(connection, *_):
            connection.execute("PRAGMA max_page_count = 1")

        event.listen(store.database.backend.engine, "checkout", forbid_growth)
        with pytest.raises(StoreFullError, match=r"iosweep\.db is full.*free some space"):
            writer.write(rest)
        event.remove(store.database.backend.engine, "checkout", forbid_growth)

        assert list(store.missing(sweep)) == [range(10, 500)]
        assert writer.write(rest).done == 500


def test_readers_and_a_sweep_do_not_lock_each_other_out_of_sqlite():
    with open_store() as store, open_store(read_only=True) as reader:
        sweep = made_up.queued(store, made_up.seeds(7000))
        writer = store.acquire(sweep)
        writer.write(made_up.batch(sweep, range(6000)))
        export = ResultQuery(reader, sweep, columns=["seed"]).chunks()
        begun = len(next(export))

        assert writer.write(made_up.batch(sweep, range(6000, 7000))).done == 7000
        with store.database.writing(), ThreadPoolExecutor() as pool:
            assert pool.submit(reader.find, "scan").result().done == 7000
            assert pool.submit(main, ["status", "scan"]).result() == 0
        assert begun + sum(map(len, export)) == 6000


@pytest.mark.parametrize(
    ("path", "complaint"), [("notes.txt", "not an SQLite database"), ("no/x.db", "must exist")]
)
def test_a_path_that_is_no_store_is_named_and_left_alone(tmp_path, path, complaint):
    (tmp_path / "notes.txt").write_text("my notes\n" * 100)
    with pytest.raises(ServiceError, match=complaint):
        open_store(f"sqlite:///{tmp_path / path}")
    assert (tmp_path / "notes.txt").read_text() == "my notes\n" * 100
