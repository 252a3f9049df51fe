"""Runs as rows of MLflow's tables, the same rows that its own store would write."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import sqlalchemy as sa

from iosweep.tracking.backend import Experiment
from iosweep.tracking.runs import NAME_TAG, USER_TAG, Run

RUN_TABLES = ("latest_metrics", "metrics", "params", "tags", "runs")  # each before its parent

_RUN_COLUMNS = (
    "run_uuid, name, status, start_time, end_time, artifact_uri, user_id, experiment_id, "
    "lifecycle_stage, source_type, source_name, entry_point_name, source_version"
)
_PAIR_COLUMNS = "key, value, run_uuid"
_METRIC_COLUMNS = "key, value, run_uuid, timestamp, step, is_nan"


def artifact_uri(experiment: Experiment, run_id: str) -> str:
    return f"{experiment.artifact_location.rstrip('/')}/{run_id}/artifacts"


def insert_runs(connection: sa.Connection, experiment: Experiment, runs: Sequence[Run]) -> None:
    """Adds runs that do not exist yet, in the connection's transaction."""
    same = (int(experiment.id), "active", "UNKNOWN", "", "", "")
    heads = (
        (
            run.id,
            run.name,
            run.status,
            run.started_ms,
            None if run.status == "RUNNING" else run.logged_ms,
            artifact_uri(experiment, run.id),
            run.tags.get(USER_TAG, "unknown"),
            *same,
        )
        for run in runs
    )
    params = [(key, value, run.id) for run in runs for key, value in run.params.items()]
    tags = [(key, value, run.id) for run in runs for key, value in run.tags.items()]
    tags += [(NAME_TAG, run.name, run.id) for run in runs]

    cursor = cast(Any, connection.connection.driver_connection).cursor()
    is_sqlite = connection.engine.name == "sqlite"
    insert = _execute_many if is_sqlite else _copy
    insert(cursor, "runs", _RUN_COLUMNS, heads)
    insert(cursor, "params", _PAIR_COLUMNS, params)
    insert(cursor, "tags", _PAIR_COLUMNS, tags)
    (_insert_metrics if is_sqlite else _copy_metrics)(cursor, runs)


def _execute_many(cursor: Any, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
    marks = ", ".join("?" for _ in columns.split(","))
    cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)


def _insert_metrics(cursor: Any, runs: Sequence[Run]) -> None:
    (last,) = cursor.execute("SELECT coalesce(max(rowid), 0) FROM metrics").fetchone()
    cursor.executemany(
        f"INSERT INTO metrics ({_METRIC_COLUMNS}) VALUES (?, ?, ?, ?, 0, 0)",
        [(key, value, run.id, run.logged_ms) for run in runs for key, value in run.metrics.items()],
    )
    cursor.execute(
        f"INSERT INTO latest_metrics ({_METRIC_COLUMNS}) "
        f"SELECT {_METRIC_COLUMNS} FROM metrics WHERE rowid > ?",
        (last,),
    )


def _copy(cursor: Any, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
    with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _copy_metrics(cursor: Any, runs: Sequence[Run]) -> None:
    # Nine rows in ten are these, and both tables take the same text. It needs no escaping: the
    # keys are declared names, and `repr` gives the digits that read back as the same number.
    lines = []
    for run in runs:
        ending = f"\t{run.id}\t{run.logged_ms}\t0\tf\n"
        lines += [f"{key}\t{value!r}{ending}" for key, value in run.metrics.items()]
    text = "".join(lines).encode()
    for table in ("metrics", "latest_metrics"):
        with cursor.copy(f"COPY {table} ({_METRIC_COLUMNS}) FROM STDIN") as copy:
            copy.write(text)
