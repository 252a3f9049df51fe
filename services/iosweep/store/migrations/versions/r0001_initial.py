"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "store_names",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("last_number", sa.Integer, nullable=False),
    )
    op.create_table(
        "store_sweeps",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False, unique=True) for name in ("uuid", "label")),
        *_required(sa.Text, "name", "state", "model_version", "plan_digest", "track"),
        *_required(sa.Text, "run_id_prefix"),
        *_required(sa.JSON, "spec", "axes", "input_digests", "placement", "tracking"),
        *_required(sa.Integer, "points", "done", "cached", "failed", "skipped", "tracked"),
        *_required(sa.Boolean, "use_cache", "cancel_requested"),
        sa.Column("created_at", _TIME, nullable=False),
        *(sa.Column(name, _TIME) for name in ("started_at", "finished_at", "lease_expires_at")),
        *(sa.Column(name, sa.Text) for name in ("message", "lease_token", "experiment_id")),
        sa.Column("driver", sa.JSON),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "store_results",
        sa.Column("id", _ROW_ID, primary_key=True, autoincrement=False),
        *_required(sa.Integer, "sweep_id", "point"),
        *_required(sa.BigInteger, "settings_id", "key_high", "key_low"),
        *_required(sa.Boolean, "cached"),
    )
    op.create_index("store_results_point", "store_results", ["sweep_id", "point"], unique=True)
    op.create_index("store_results_key", "store_results", ["key_high"])
    op.create_table(
        "store_logs",
        sa.Column("id", _ROW_ID, primary_key=True),
        *_required(sa.Integer, "sweep_id"),
        sa.Column("at", _TIME, nullable=False),
        *_required(sa.Text, "level", "message"),
    )
    op.create_index("store_logs_sweep", "store_logs", ["sweep_id", "id"])
    _keyed("store_inputs", "name", sa.Text, *_required(sa.LargeBinary, "content"))
    _keyed("store_settings", "id", sa.BigInteger)
    _keyed("store_skips", "point", sa.Integer, *_required(sa.Text, "reason"))
    _keyed("store_run_ids", "point", sa.Integer, *_required(sa.Text, "run_id"))
    _keyed(
        "store_answers",
        "id",
        sa.Text,
        sa.Column("created_at", _TIME, nullable=False),
        *_required(sa.JSON, "document"),
    )
    _keyed(
        "store_failures",
        "point",
        sa.Integer,
        *_required(sa.Text, "error"),
        *_required(sa.JSON, "params"),
    )
    _create_nightly_tables()


def _create_nightly_tables() -> None:
    op.create_table(
        "store_nights",
        sa.Column("uuid", sa.Text, primary_key=True),
        sa.Column("started_at", _TIME, nullable=False),
        *_required(sa.JSON, "report"),
    )
    op.create_table(
        "store_night_sweeps",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("night", "name")),
        *_required(sa.Text, "sweep_uuid"),
        sa.Column("changed_points", sa.LargeBinary),
    )
    op.create_table(
        "store_night_leases",
        sa.Column("name", sa.Text, primary_key=True),
        *_required(sa.Text, "night"),
        *_required(sa.JSON, "driver"),
        sa.Column("expires_at", _TIME, nullable=False),
    )
    op.create_table(
        "store_baselines",
        sa.Column("sweep_uuid", sa.Text, primary_key=True),
        *_required(sa.Text, "name"),
        sa.Column("accepted_at", _TIME, nullable=False),
        *_required(sa.LargeBinary, "content"),
    )


def _required(kind: type, *names: str) -> list[sa.Column[object]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _keyed(table: str, key: str, kind: type, *columns: sa.Column[object]) -> None:
    """A table whose primary key is the sweep and one more column."""
    op.create_table(
        table,
        sa.Column("sweep_id", sa.Integer, primary_key=True),
        sa.Column(key, kind, primary_key=True),
        *columns,
    )
