"""Summaries of a whole sweep, each from one scan."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Double, cast, func

from iosweep.analysis.columns import NUMERIC_METRICS
from iosweep.store import Store, Sweep
from iosweep.store.result_set import ResultSet
from iosweep_model import Value


def metric_ranges(store: Store, sweep: Sweep) -> dict[str, tuple[float, float, float]]:
    """The least, the mean and the greatest of each numeric metric that any point has."""
    points = ResultSet(store, sweep)
    folds = (func.min, func.avg, func.max)
    columns = (fold(_number(points, name)) for name in NUMERIC_METRICS for fold in folds)
    (row,) = points.fetch(points.select(*columns))
    triples = zip(row[0::3], row[1::3], row[2::3], strict=True)
    return {
        name: triple
        for name, triple in zip(NUMERIC_METRICS, triples, strict=True)
        if triple[0] is not None
    }


def means_by(
    store: Store, sweep: Sweep, axis: str, metrics: Sequence[str]
) -> dict[Value, dict[str, float]]:
    """For each value of the axis, ascending, the mean of those metrics that it has."""
    points = ResultSet(store, sweep)
    key = points.column(axis)
    query = points.select(key, *(func.avg(_number(points, name)) for name in metrics))
    return {
        value: {name: mean for name, mean in zip(metrics, means, strict=True) if mean is not None}
        for value, *means in points.fetch(query.group_by(key).order_by(key))
    }


def _number(points: ResultSet, name: str) -> ColumnElement[Any]:
    return cast(points.column(name), Double)
