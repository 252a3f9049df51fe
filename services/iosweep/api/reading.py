"""`iosweep.results`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol
from uuid import UUID

from iosweep.analysis.export import arrow_batches, arrow_schema
from iosweep.analysis.filters import parse_sort, parse_where
from iosweep.analysis.query import ResultQuery
from iosweep.api.store_access import named_store
from iosweep_model import InputError

if TYPE_CHECKING:
    import pandas


class _HasUuid(Protocol):
    @property
    def uuid(self) -> str: ...


def results(
    sweep: str | UUID | _HasUuid,
    *,
    where: str | Iterable[str] = (),
    sort: str | Iterable[str] = (),
    top: int | None = None,
    mean: bool = False,
) -> "pandas.DataFrame":
    """A row for each point of a sweep: its parameters, its metrics and `mlflow_run_id`.

    `sweep` is what `run` returned, or a UUID, label or name. The options are those of
    `iosweep results`, as in `where="disk_rpm=ssd", sort="-tx_per_s"`.
    """
    import pyarrow

    if top is not None and (not isinstance(top, int) or top < 1):
        raise InputError(f"top is {top!r}; give a whole number from 1.")
    conditions, orders = parse_where(_several(where)), parse_sort(_several(sort))
    with named_store() as store:
        found = store.find(str(getattr(sweep, "uuid", sweep)))
        query = ResultQuery(store, found, where=conditions, sort=orders, top=top, mean=mean)
        table = pyarrow.Table.from_batches(arrow_batches(query), arrow_schema(query))
    frame: pandas.DataFrame = table.to_pandas()
    return frame


def _several(texts: str | Iterable[str]) -> Iterable[str]:
    return [texts] if isinstance(texts, str) else texts
