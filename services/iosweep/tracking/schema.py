"""Creating and upgrading MLflow's tables, safely when several processes try at once.

`python -m iosweep.tracking.schema` upgrades the database at `MLFLOW_TRACKING_URI`.
"""

import re
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from iosweep.errors import ServiceError
from iosweep.paths import create_private
from iosweep.store.lost_clients import end_if_silent
from iosweep.store.store import may_migrate
from iosweep.tracking.settings import Location, prepare_import
from iosweep_model import InputError

_TRY_LOCK = f"SELECT pg_try_advisory_xact_lock({int.from_bytes(b'ioswMLfl')})"
_LOCK_POLL_S = 0.2
_BUSY_TIMEOUT_S = 60
_LONGEST_IDLE_S = 120
_POSTGRES_TIMEOUTS = {"connect_timeout": "10", "tcp_user_timeout": "30000", "keepalives_idle": "20"}


@contextmanager
def opened(url: sa.URL) -> Iterator[sa.Engine]:
    if url.get_backend_name() == "sqlite":
        engine = sa.create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S})
    else:
        engine = sa.create_engine(
            url.set(query={**_POSTGRES_TIMEOUTS, **url.query}),
            # Behind a pooler, the next transaction may not find what this one prepared.
            connect_args={"prepare_threshold": None},
        )
        sa.event.listen(engine, "begin", _limit_transaction)
    try:
        yield engine
    finally:
        engine.dispose()


def _limit_transaction(connection: sa.Connection) -> None:
    # Behind a pooler, or with a frozen process, the server's peer still answers.
    idle = f"SET LOCAL idle_in_transaction_session_timeout = '{_LONGEST_IDLE_S}s'"
    connection.exec_driver_sql(f"{end_if_silent()}; {idle}")


def revision_of(engine: sa.Engine) -> str | None:
    """None where MLflow's tables are still to be made."""
    if engine.name == "sqlite" and not Path(engine.url.database or "").exists():
        return None
    with engine.connect() as connection:
        if not sa.inspect(connection).has_table("alembic_version"):
            return None
        return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]


def ensure_tables(engine: sa.Engine, location: Location) -> str:
    """The schema's revision, after making the tables if there are none. It upgrades nothing."""
    if found := revision_of(engine):
        return found
    if location.server or not may_migrate():
        raise ServiceError(f"MLflow's database at {location} has no tables yet.")
    with _alone(engine):
        if not revision_of(engine):
            _create(engine)
    return str(revision_of(engine))


def require_installed(revision: str, location: Location) -> None:
    """MLflow's own code would migrate an older schema unasked, under whoever else is using it."""
    known = _known_revisions()
    if revision not in known:
        raise _unknown(revision, location)
    if revision != known[0]:
        raise ServiceError(
            f"MLflow's database at {location} is older than the installed MLflow. "
            "Back it up, then run `iosweep db upgrade --mlflow`."
        )


def upgrade(location: Location) -> tuple[str | None, str]:
    """Brings the schema to the installed MLflow's. Returns the revisions before and after."""
    if location.database is None:
        raise InputError(
            f"MLflow at {location} is a server, which looks after its own database. "
            "To upgrade that database, set MLFLOW_TRACKING_URI to it."
        )
    if not may_migrate():
        raise InputError("Schemas are not changed from here, as IOSWEEP_MIGRATE is 0.")
    with location.reporting(), opened(location.database) as engine, _alone(engine):
        before, known = revision_of(engine), _known_revisions()
        if before is None:
            _create(engine)
        elif before not in known:
            raise _unknown(before, location)
        elif before != known[0]:
            _migrate(engine.url)
        return before, known[0]


@contextmanager
def _alone(engine: sa.Engine) -> Iterator[None]:
    if engine.name == "sqlite":
        create_private(Path(engine.url.database or ""))
        with FileLock(f"{engine.url.database}.lock"):
            yield
        return
    # A transaction's lock, since behind a pooler a session's would outlive us. It is polled for:
    # a migration that builds an index concurrently would wait for a statement that waits for it.
    while True:
        with engine.begin() as connection:
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            if connection.exec_driver_sql(_TRY_LOCK).scalar():
                yield
                return
        time.sleep(_LOCK_POLL_S)


def _create(engine: sa.Engine) -> None:
    path = engine.url.database or ""
    if engine.name != "sqlite" or _has_tables(engine):
        _migrate(engine.url)
        return
    # SQLite commits each of MLflow's migrations alone, and one that was cut short cannot be run
    # again. So they run on a scratch file, which is then copied in one transaction.
    with tempfile.TemporaryDirectory(prefix="iosweep-") as folder:
        scratch = str(Path(folder, "mlflow.db"))
        _migrate(sa.URL.create("sqlite", database=scratch))
        with (
            closing(sqlite3.connect(scratch)) as made,
            closing(sqlite3.connect(path, timeout=_BUSY_TIMEOUT_S)) as target,
        ):
            made.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")  # so it can shrink
            made.execute("PRAGMA journal_mode = WAL")  # so that the UI reads while a sweep writes
            made.backup(target)
    engine.dispose()


def _has_tables(engine: sa.Engine) -> bool:
    return Path(engine.url.database or "").exists() and bool(sa.inspect(engine).get_table_names())


def _migrate(url: sa.URL) -> None:
    prepare_import()
    from mlflow.store.db.utils import _initialize_tables, _upgrade_db

    # `mlflow db upgrade` makes the same choice by whether there is any table at all, and so
    # fails on a database that holds something else too.
    with opened(url) as engine:
        if revision_of(engine):
            _upgrade_db(engine)
        else:
            _initialize_tables(engine)


def _known_revisions() -> list[str]:
    """Those of the installed MLflow, its newest first. Importing them would take seconds."""
    package = find_spec("mlflow")
    assert package and package.origin
    scripts = Path(package.origin).parent.glob("store/db_migrations/versions/*.py")
    text = "\n".join(script.read_text(encoding="utf-8") for script in scripts)
    superseded = " ".join(re.findall(r"^down_revision\b.*", text, re.MULTILINE))
    revisions = re.findall(r"""^revision\b.*= ["'](\w+)""", text, re.MULTILINE)
    return sorted(revisions, key=lambda revision: revision in superseded)


def _unknown(revision: str, location: Location) -> ServiceError:
    return ServiceError(
        f"The database at {location} is at revision {revision}, which the installed MLflow does "
        "not know, and was left as it is. Install a newer MLflow, or give it a database of its own."
    )


if __name__ == "__main__":
    try:
        print(f"MLflow's schema is at revision {upgrade(Location.named())[1]}.")
    except (InputError, ServiceError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
