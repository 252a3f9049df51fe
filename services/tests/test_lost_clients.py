"""A client whose machine vanishes in the middle of a transaction keeps nobody waiting for long."""

import ctypes
import os
import socket
import struct
from contextlib import contextmanager

import psycopg
import pytest
import sqlalchemy as sa

from iosweep.store import lost_clients, open_store
from iosweep.tracking import schema

pytestmark = pytest.mark.skipif(os.uname().sysname != "Linux", reason="needs socket filters")

SO_ATTACH_FILTER, SO_DETACH_FILTER = 26, 27
DROP_EVERYTHING = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))


@pytest.fixture
def successor(postgres_url, monkeypatch):
    monkeypatch.setattr(lost_clients, "LEASE_S", 4)
    url = sa.make_url(postgres_url).set(drivername="postgresql").render_as_string(False)
    with psycopg.connect(url, autocommit=True, options="-c lock_timeout=60s") as connection:
        connection.execute("CREATE TABLE held (id integer PRIMARY KEY)")
        yield connection


@contextmanager
def mlflow_transaction(url):
    url = sa.make_url(url).set(drivername="postgresql+psycopg")
    with schema.opened(url) as engine, engine.begin() as connection:
        yield connection


@contextmanager
def store_transaction(url):
    with open_store(url) as store, store.database.writing() as connection:
        yield connection


@contextmanager
def deaf(driver):
    """Its socket drops every packet unanswered, as if its machine had no power."""
    with socket.socket(fileno=os.dup(driver.fileno())) as own:
        own.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 0)  # or it would hang up itself
        own.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 0)
        program = struct.pack("HP", 1, ctypes.addressof(DROP_EVERYTHING))
        own.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, program)
        try:
            yield
        finally:
            own.setsockopt(socket.SOL_SOCKET, SO_DETACH_FILTER, 0)


@pytest.mark.parametrize("transaction", [mlflow_transaction, store_transaction])
@pytest.mark.parametrize("last_words", [b"COPY held FROM STDIN", None])
def test_the_locks_of_a_silent_client_are_freed(postgres_url, successor, transaction, last_words):
    with transaction(postgres_url) as lost:
        lost.exec_driver_sql("INSERT INTO held VALUES (1)")
        driver = lost.connection.driver_connection
        with deaf(driver):
            if last_words:
                driver.pgconn.send_query(last_words)
            successor.execute("INSERT INTO held VALUES (2), (1)")
        lost.invalidate()
        lost.rollback()

    assert successor.execute("SELECT id FROM held ORDER BY id").fetchall() == [(1,), (2,)]


def test_so_are_those_of_a_tracker_that_is_frozen(postgres_url, successor, monkeypatch):
    monkeypatch.setattr(schema, "_LONGEST_IDLE_S", 1)
    with (
        pytest.raises(sa.exc.InternalError, match="idle-in-transaction"),
        mlflow_transaction(postgres_url) as frozen,
    ):
        frozen.exec_driver_sql("INSERT INTO held VALUES (1)")
        successor.execute("INSERT INTO held VALUES (1)")
