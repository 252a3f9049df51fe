"""Brings a database up to this program: Alembic's revisions, then the declared columns."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Connection, column, inspect, select, table

from iosweep.errors import ServiceError
from iosweep.store import views
from iosweep.store.database import Database
from iosweep.store.tables import results, settings

VERSION_TABLE = "store_version"  # MLflow has `alembic_version`

_MIGRATIONS = Path(__file__).parent / "migrations"
# Known from the files' names, so that opening a current store need not import Alembic.
REVISIONS = sorted(path.name[1:5] for path in _MIGRATIONS.glob("versions/r[0-9]*.py"))

_alembic_lock = threading.Lock()  # Alembic keeps its context in module globals


@dataclass(frozen=True)
class Schema:
    """What a database has. `revision` is None if it holds no store."""

    revision: str | None = None
    columns: frozenset[str] = frozenset()

    @property
    def lacks(self) -> list[str]:
        """The parameters and metrics that have no column yet."""
        return [each.name for each in results.c if each.name not in self.columns]

    @property
    def is_current(self) -> bool:
        return self.revision == REVISIONS[-1] and not self.lacks

    def require_revision(self, database: Database) -> None:
        """For those that may not migrate. They can read a store that merely lacks some columns."""
        if self.revision != REVISIONS[-1]:
            state = "is from an older iosweep" if self.revision else "has not been set up"
            raise ServiceError(
                f"The store {database.location} {state}. Its owner must run `iosweep db upgrade`, "
                "or on Kubernetes `helm upgrade`."
            )


def examine(database: Database) -> Schema:
    """Changes nothing. Refuses a database that is newer than this program."""
    if not database.backend.exists():
        return Schema()
    with database.reading() as connection:
        return _examine(database, connection)


def upgrade(database: Database) -> Schema:
    """Returns the schema as it was. Any number of processes may call this at once."""
    found = examine(database)
    with database.reading() as connection:
        database.backend.allow_readers(connection)
    if found.is_current:
        return found
    with database.writing() as connection:
        database.backend.lock_schema(connection)
        found = _examine(database, connection)
        if found.revision != REVISIONS[-1]:
            _migrate(connection)
        if not found.is_current:
            _add_declared_columns(connection)
            for name, query in views.definitions(connection).items():
                database.backend.replace_view(connection, name, query)
    return found


def _examine(database: Database, connection: Connection) -> Schema:
    if not inspect(connection).has_table(VERSION_TABLE):
        return Schema()
    revision = connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
    if revision not in REVISIONS:
        raise ServiceError(
            f"The store {database.location} is from a newer iosweep (schema {revision}; this one "
            f"knows up to {REVISIONS[-1]}), and was left untouched. Upgrade iosweep to use it."
        )
    return Schema(revision, frozenset(views.column_names(connection, results.name)))


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    with _alembic_lock:
        command.upgrade(config, "head")


def _add_declared_columns(connection: Connection) -> None:
    def addition(new: Column[Any]) -> str:
        return f'ADD COLUMN "{new.name}" {new.type.compile(connection.dialect)}'

    for each in (results, settings):  # in the order in which a running sweep locks them
        present = views.column_names(connection, each.name)
        additions = [addition(new) for new in each.c if new.name not in present]
        if additions and connection.dialect.name == "postgresql":
            additions = [", ".join(additions)]
        for clause in additions:
            connection.exec_driver_sql(f"ALTER TABLE {each.name} {clause}")
