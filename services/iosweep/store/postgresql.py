"""What is particular to PostgreSQL."""

from collections.abc import Iterable, Sequence
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, select, text

from iosweep.errors import ServiceError
from iosweep.store.errors import StoreFullError, StoreUnavailableError
from iosweep.store.lost_clients import end_if_silent
from iosweep.store.records import LEASE_S
from iosweep.store.tables import results

_SCHEMA_LOCK = int.from_bytes(b"iosweep")
_DISK_FULL = "53100"
# Classes and codes of SQLSTATE: connection, rollback, shutdown, too many clients, two time-outs.
_TRANSIENT = ("08", "40", "57P", "53300", "55P03", "25P03")
_DEFAULT_OPTIONS = {
    "application_name": "iosweep",
    "client_encoding": "utf8",
    "connect_timeout": 10,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}


class Postgresql:
    def __init__(self, url: URL, *, read_only: bool) -> None:
        options = {name: value for name, value in _DEFAULT_OPTIONS.items() if name not in url.query}
        self.engine: Engine = create_engine(
            url,
            # A plan prepared while the results table was small would scan it for ever after,
            # and behind a pooler the next transaction may not find it.
            connect_args={**options, "prepare_threshold": None},
            execution_options={"postgresql_readonly": True} if read_only else {},
            pool_pre_ping=True,
            max_overflow=20,
        )
        if read_only:
            event.listen(self.engine, "begin", _plan_for_scans)

    def exists(self) -> bool:
        return True

    def begin_writing(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{2 * LEASE_S}s'; {end_if_silent()}")

    def begin_snapshot(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def allow_readers(self, connection: Connection) -> None:
        """They never wait for a writer."""

    def make_room(self) -> None:
        """The server's disk is its administrator's."""

    def reserve_room(self) -> None:
        """See `make_room`."""

    def give_back_room(self, connection: Connection) -> None:
        """Autovacuum frees it for later rows."""

    def lock_schema(self, connection: Connection) -> None:
        connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))

    def sign(self, connection: Connection, token: str) -> None:
        """Marks this transaction as a lease's, so that it can be ended if its driver freezes."""
        connection.execute(
            select(
                func.set_config("application_name", _signature(token), True),
                func.set_config("idle_in_transaction_session_timeout", f"{LEASE_S}s", True),
            )
        )

    def evict(self, connection: Connection, token: str) -> None:
        """Ends an expired lease's transaction. No time-out ends one that froze inside COPY."""
        connection.execute(
            text(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE application_name = :signature AND usename = current_user"
            ),
            {"signature": _signature(token)},
        )

    def replace_view(self, connection: Connection, name: str, query: str) -> None:
        """Keeps the view's grants, and whatever users have built on it."""
        _driver(connection).execute(f"CREATE OR REPLACE VIEW {name} AS {query}")

    def load(
        self,
        connection: Connection,
        table: Table,
        names: Sequence[str],
        rows: Iterable[Sequence[Any]],
    ) -> None:
        columns = ", ".join(f'"{name}"' for name in names)
        statement = f"COPY {table.name} ({columns}) FROM STDIN (FORMAT BINARY)"
        types = [table.c[name].type.compile(connection.dialect).lower() for name in names]
        with _driver(connection).cursor() as cursor, cursor.copy(statement) as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)

    def one_result_per_key(
        self, connection: Connection, names: Sequence[str], key_highs: list[int]
    ) -> Sequence[Sequence[Any]]:
        columns = ", ".join(f'"{name}"' for name in names)
        # Without fresh statistics the planner expects many matches, and scans for the first.
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        first = f"SELECT {columns} FROM {results.name} WHERE key_high = wanted LIMIT 1"
        query = f"SELECT hit.* FROM unnest(%s::bigint[]) AS wanted, LATERAL ({first}) AS hit"
        array = "{" + ",".join(map(str, key_highs)) + "}"
        return _driver(connection).execute(query, [array], binary=True).fetchall()

    def explain(self, error: BaseException, store: str) -> ServiceError | None:
        if not isinstance(error, psycopg.Error):
            return None
        cause = (error.diag.message_primary or str(error)).partition("\n")[0].rstrip(".")
        if error.sqlstate == _DISK_FULL:
            return StoreFullError(
                f"The disk under the store {store} is full ({cause}). "
                "What was stored is safe: free some space, and try again."
            )
        lost = error.sqlstate is None and isinstance(error, psycopg.OperationalError)
        if lost or (error.sqlstate or "").startswith(_TRANSIENT):
            return StoreUnavailableError(f"Cannot reach the store {store}: {cause}.")
        return ServiceError(f"The store {store} failed: {cause}.")


def _plan_for_scans(connection: Connection) -> None:
    """A reader scans one sweep, whose rows lie together, for far fewer than the planner expects."""
    # For each transaction: behind a pooler, a session's settings would go to other clients.
    connection.exec_driver_sql(
        "SET LOCAL jit = off; SET LOCAL parallel_tuple_cost = 0.001; "
        "SET LOCAL random_page_cost = 1.1"
    )


def _driver(connection: Connection) -> psycopg.Connection[Any]:
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver


def _signature(token: str) -> str:
    return f"iosweep {token}"
