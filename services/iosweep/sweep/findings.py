"""What a finished sweep found: how each axis moves the headline metrics, and its best point."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from iosweep.analysis.filters import Order
from iosweep.analysis.headlines import headline_metrics, workloads_of
from iosweep.analysis.query import ResultQuery
from iosweep.analysis.ranges import means_by
from iosweep.formatting import display
from iosweep.spec import Axis, Spec
from iosweep.store import Store, Sweep
from iosweep.store.result_set import ResultSet
from iosweep_model import METRICS

Means = Mapping[str, float | None]

_MOST_METRICS = 4
_MOST_VALUES_SHOWN = 5
_MOST_VALUES_SHOWN_WHOLE = 9
_MOST_VALUES_GROUPED = 2000
_BANDS = 3


@dataclass(frozen=True)
class Findings:
    """`effects` has, for some values of each axis, the mean of `metrics` over all other axes.

    `saturated` is the last of them, if any point is. `best` is the row with the best first metric.
    Workloads are not ranked against each other.
    """

    metrics: tuple[str, ...]
    effects: Mapping[str, Mapping[str, Means]]
    best: Mapping[str, Any] | None


def findings(store: Store, sweep: Sweep) -> Findings:
    spec = Spec.from_json(sweep.spec)
    points = ResultSet(store, sweep)
    workloads = workloads_of(points)
    metrics = (*headline_metrics(points, workloads)[:_MOST_METRICS], "saturated")
    effects = {
        axis.name: _by_band(store, sweep, axis, metrics)
        if axis.bounds and not 0 < len(axis.values) <= _most_grouped(spec)
        else _by_value(store, sweep, axis, metrics)
        for axis in spec.axes
        if axis.name != "seed"
    }
    best = _best(store, sweep, metrics[0]) if len(workloads) == 1 else None
    saturates = any(means.get("saturated") for each in effects.values() for means in each.values())
    return Findings(metrics if saturates else metrics[:-1], effects, best)


def _most_grouped(spec: Spec) -> int:
    """A sample leaves too few points at each of many values for their mean to say anything."""
    return 2 * _MOST_VALUES_SHOWN if spec.sampler else _MOST_VALUES_GROUPED


def _by_value(store: Store, sweep: Sweep, axis: Axis, metrics: Sequence[str]) -> dict[str, Means]:
    means = means_by(store, sweep, axis.name, metrics)
    values = [value for value in dict.fromkeys(axis.values) if value in means]
    if len(values) > _MOST_VALUES_SHOWN_WHOLE and axis.parameter.type is not str:
        last, gaps = len(values) - 1, _MOST_VALUES_SHOWN - 1
        values = [values[round(last * step / gaps)] for step in range(_MOST_VALUES_SHOWN)]
    return {display(axis.name, value): means[value] for value in values}


def _by_band(store: Store, sweep: Sweep, axis: Axis, metrics: Sequence[str]) -> dict[str, Means]:
    """The lower, middle and upper third of a range."""
    edges = sorted(float(axis.at(band / _BANDS)) for band in range(1, _BANDS))
    sums = [[0.0] * len(metrics) for _ in range(_BANDS)]
    counts = [[0] * len(metrics) for _ in range(_BANDS)]
    for chunk in ResultQuery(store, sweep, columns=[axis.name, *metrics]).chunks():
        for value, *measured in chunk:
            band = bisect_right(edges, value)
            for at, amount in enumerate(measured):
                if amount is not None:
                    sums[band][at] += amount
                    counts[band][at] += 1
    low, high = (f"{edge:,.0f}" if edge >= 100 else f"{edge:.3g}" for edge in edges)
    labels = (f"below {low}", f"{low} to {high}", f"from {high}")
    return {
        labels[band]: {
            name: total / count if count else None
            for name, total, count in zip(metrics, sums[band], counts[band], strict=True)
        }
        for band in range(_BANDS)
        if any(counts[band])
    }


def _best(store: Store, sweep: Sweep, metric: str) -> Mapping[str, Any] | None:
    order = Order(metric, descending=METRICS[metric].better == "higher")
    row = next(iter(ResultQuery(store, sweep, sort=[order], top=1).rows()), None)
    return row if row and row.get(metric) is not None else None
