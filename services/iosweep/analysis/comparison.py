"""Pairs the points of two sweeps, or of two values of one axis."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from iosweep.analysis.columns import NUMERIC_METRICS, OF_POINTS
from iosweep.analysis.cost import priced
from iosweep.analysis.filters import Condition, Order
from iosweep.analysis.headlines import headline_metrics
from iosweep.analysis.query import ResultQuery
from iosweep.formatting import display
from iosweep.store import Store, Sweep
from iosweep.store.result_set import ResultSet
from iosweep_model import METRICS, PARAMETERS, InputError, Value

PRECISION = "precision_reached_pct"

# The precision is that of a rate. It says little of processor costs, counts and hit ratios.
_AS_NOISY_AS_THE_RATE = frozenset(
    name
    for name, metric in METRICS.items()
    if metric.unit in ("s", "ms", "1/s", "MB/s") and not ("cpu" in name or "ziip" in name)
)
_CHUNK_ROWS = 5000

Cells = Sequence[Any]


@dataclass(frozen=True)
class Side:
    """The points of a sweep that meet some conditions."""

    title: str
    sweep: Sweep
    where: Sequence[Condition] = ()


@dataclass(frozen=True)
class Pair:
    """The values of the keys, and each side's metrics: None where it lacks the point."""

    key: Cells
    a: Cells | None
    b: Cells | None
    precisions: tuple[float | None, float | None] = (None, None)


class _Point(NamedTuple):
    order: list[tuple[bool, Any]]
    key: Cells
    metrics: Cells
    precision: float | None


class Comparison:
    """Merges two sorted streams, so memory stays flat. Its rows are the points that both have."""

    def __init__(
        self, store: Store, a: Side, b: Side, keys: Sequence[str], metrics: Sequence[str] = ()
    ) -> None:
        self.a, self.b, self.keys = a, b, list(keys)
        self._store = store
        self.metrics = list(metrics) or self._main_metrics()
        if text := [name for name in self.metrics if name not in (*NUMERIC_METRICS, "cost")]:
            raise InputError(f"{text[0]} is not a numeric metric, so it has no change to show.")
        self._queries = [self._query(a), self._query(b)]
        self.types: dict[str, type] = {key: OF_POINTS[key] for key in keys}
        for metric in self.metrics:
            self.types |= dict.fromkeys((f"{metric}_a", f"{metric}_b"), OF_POINTS[metric])
            self.types[f"{metric}_change_pct"] = float
        self.columns = list(self.types)

    def pairs(self) -> Iterator[Pair]:
        """Every point of either side, in the order of the keys."""
        left, right = (self._keyed(query) for query in self._queries)
        a, b = next(left, None), next(right, None)
        while a or b:
            if a and b and a.order == b.order:
                yield Pair(a.key, a.metrics, b.metrics, (a.precision, b.precision))
                a, b = next(left, None), next(right, None)
            elif a and (not b or a.order < b.order):
                yield Pair(a.key, a.metrics, None)
                a = next(left, None)
            elif b:
                yield Pair(b.key, None, b.metrics)
                b = next(right, None)

    def chunks(self) -> Iterator[Sequence[Cells]]:
        rows = (flat(pair.key, pair.a, pair.b) for pair in self.pairs() if pair.a and pair.b)
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            yield chunk

    def differences(self) -> dict[str, tuple[Value | None, Value | None]]:
        """The other parameters that are constant on each side, and not the same on both."""
        a, b = (self._constants(query) for query in self._queries)
        return {name: (a[name], b[name]) for name in a if name in b and a[name] != b[name]}

    def _main_metrics(self) -> list[str]:
        sweeps = (self.a.sweep, self.b.sweep)
        names = [name for each in sweeps for name in headline_metrics(ResultSet(self._store, each))]
        if not names:
            raise InputError(f"{self.a.sweep.label} has no results to compare yet.")
        return [*dict.fromkeys(names), *(["cost"] if all(map(priced, sweeps)) else [])]

    def _query(self, side: Side) -> ResultQuery:
        by_key = [Order(key) for key in self.keys]
        columns = list(dict.fromkeys((*self.keys, *self.metrics, PRECISION)))
        return ResultQuery(self._store, side.sweep, where=side.where, sort=by_key, columns=columns)

    def _keyed(self, query: ResultQuery) -> Iterator[_Point]:
        split, end = len(self.keys), len(self.keys) + len(self.metrics)
        precision = query.columns.index(PRECISION)
        for chunk in query.chunks():
            for row in chunk:
                key = row[:split]
                order = [(value is None, value) for value in key]
                yield _Point(order, key, row[split:end], row[precision])

    def _constants(self, query: ResultQuery) -> dict[str, Value | None]:
        def values(name: str) -> list[Value | None]:
            seen = query.points.unswept.get(name, {None})
            may_vary = name in query.sweep.axes or len(seen) > 1
            return query.distinct(name, limit=2) if may_vary else list(seen)

        each = {name: values(name) for name in PARAMETERS if name not in self.keys}
        return {name: seen[0] for name, seen in each.items() if len(seen) == 1}


def of_sweeps(
    store: Store, a: Sweep, b: Sweep, where: Sequence[Condition] = (), metrics: Sequence[str] = ()
) -> Comparison:
    """Points pair up where they agree on the axes of both sweeps."""
    keys = list(dict.fromkeys((*a.axes, *b.axes)))
    return Comparison(store, Side(a.label, a, where), Side(b.label, b, where), keys, metrics)


def between(
    store: Store,
    sweep: Sweep,
    choice: Condition,
    where: Sequence[Condition] = (),
    metrics: Sequence[str] = (),
) -> Comparison:
    """`choice` names an axis and two of its values. Points pair up on the other axes."""
    axis = choice.name
    if choice.comparison != "=" or len(choice.values) != 2 or len(set(choice.values)) != 2:
        raise InputError("--between takes one axis and two different values, as disk_rpm=15k,ssd.")
    if axis not in sweep.axes:
        axes = ", ".join(sweep.axes) or "none"
        raise InputError(f"{axis} is not an axis of {sweep.label}. Its axes: {axes}.")
    in_step = {name for group in sweep.spec.get("together", ()) if axis in group for name in group}
    sides, varying = [], set()
    for value in choice.values:
        title, only = f"{axis}={display(axis, value)}", Condition(axis, "=", (value,))
        points = ResultQuery(store, sweep, where=[only], columns=[])
        if not points.distinct(axis, limit=1):
            raise InputError(f"{sweep.label} has no result with {title}.")
        varying |= {name for name in in_step if len(points.distinct(name, limit=2)) > 1}
        sides.append(Side(title, sweep, [only, *where]))
    # An axis that merely follows this one is part of the difference, and could pair nothing.
    keys = [name for name in sweep.axes if name not in {axis, *(in_step - varying)}]
    return Comparison(store, sides[0], sides[1], keys, metrics)


def change_pct(a: float | None, b: float | None) -> float | None:
    """None where there is no such thing: from or to an absent value, or away from 0."""
    if a is None or b is None or (a == 0 and b != 0):
        return None
    return 0.0 if a == b else 100 * (b - a) / abs(a)


def is_too_close(metric: str, a: float, b: float, precisions: Sequence[float | None]) -> bool:
    """Whether two values differ, but by less than the precisions that their points reached."""
    if metric not in _AS_NOISY_AS_THE_RATE or a == b:
        return False
    noise_pct = math.hypot(*(each or 0.0 for each in precisions))
    return 100 * abs(b - a) < noise_pct * min(abs(a), abs(b))


def flat(key: Cells, a: Cells, b: Cells) -> list[Any]:
    """A matched pair as a row of `Comparison.columns`."""
    return [*key, *(cell for x, y in zip(a, b, strict=True) for cell in (x, y, change_pct(x, y)))]
