"""One sweep's results as flat rows, on which analyses build their queries."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Row, Select, cast, literal, null, select

from iosweep.errors import ServiceError
from iosweep.store import views
from iosweep.store.records import Sweep, run_id_prefix
from iosweep.store.store import Store
from iosweep.store.tables import result_id, results, settings
from iosweep_model import PARAMETERS, Value

_CHUNK_ROWS = 5000


class ResultSet:
    """Its columns are every parameter and metric, `point`, `cached` and `mlflow_run_id`."""

    def __init__(self, store: Store, sweep: Sweep) -> None:
        self.store = store
        self.sweep = store.refresh(sweep)
        self._stored = store.schema.columns
        if unknown := [axis for axis in sweep.axes if axis not in PARAMETERS]:
            raise ServiceError(
                f"{sweep.label} sweeps {unknown[0]}, which only a newer iosweep knows. "
                "Upgrade iosweep to read it."
            )

    @cached_property
    def unswept(self) -> dict[str, set[Value | None]]:
        """The values that the other parameters take."""
        return self.store.unswept_params(self.sweep)

    @property
    def parameters(self) -> list[str]:
        """The axes, and then the others that any point has."""
        return [*self.sweep.axes, *self.unswept]

    def column(self, name: str) -> ColumnElement[Any]:
        if name == "mlflow_run_id":
            first_untracked = result_id(self.sweep.id, self.sweep.tracked)
            prefix = run_id_prefix(self.sweep.uuid)
            return views.run_id(literal(prefix), literal(first_untracked, BigInteger))
        if name not in self._stored:  # declared since this store was last upgraded
            return cast(null(), results.c[name].type)
        if name in PARAMETERS and name not in self.sweep.axes:
            return settings.c[name]
        return results.c[name]

    def select(self, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        query = select(*columns).select_from(views.DETAILED_RESULTS)
        return query.where(results.c.sweep_id == self.sweep.id)

    def select_among(
        self, ids: Select[*tuple[Any, ...]], *columns: ColumnElement[Any]
    ) -> Select[*tuple[Any, ...]]:
        """From the rows whose `id` another query of this sweep gives."""
        query = select(*columns).select_from(views.DETAILED_RESULTS)
        return query.where(results.c.id.in_(ids.correlate(None)))

    def fetch(self, query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        with self.store.database.reading() as connection:
            return connection.execute(query).all()

    def stream(self, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Sequence[Any]]]:
        """The rows in chunks, from one snapshot and in flat memory."""
        streamed = query.execution_options(yield_per=_CHUNK_ROWS)
        with self.store.database.reading() as connection, connection.execute(streamed) as rows:
            yield from rows.partitions()
