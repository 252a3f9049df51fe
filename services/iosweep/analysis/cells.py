"""A metric for each combination of some axes' levels, folded by the database in one scan."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Double, cast, func, null, select

from iosweep.analysis.levels import Levels
from iosweep.analysis.selection import Selection
from iosweep.analysis.student import half_width_in_deviations

Place = tuple[int, ...]  # the index of a level on each axis


@dataclass(frozen=True)
class Cell:
    """`present` of its `points` have the metric. `ci95` is half the mean's interval over seeds."""

    mean: float
    low: float
    high: float
    present: int
    points: int
    ci95: float | None


def cells(
    selection: Selection, axes: Sequence[Levels], metric: str, *, intervals: bool = False
) -> dict[Place, Cell]:
    """Those in which any point has the metric.

    An interval is Student's, over each seed's own mean, so that it shows the simulation's noise
    and not the spread along the axes that are averaged.
    """
    if not all(axis.items for axis in axes):
        return {}
    value = cast(selection.scanned(metric), Double)
    keys = [axis.key(selection.column(axis.name)).label(f"key{n}") for n, axis in enumerate(axes)]
    folds = (func.sum(value), func.min(value), func.max(value), func.count(value), func.count())
    labels = ("total", "low", "high", "present", "points")
    labelled = (fold.label(label) for fold, label in zip(folds, labels, strict=True))
    query = selection.select(*keys, *labelled).group_by(*keys)
    if intervals:
        seed = query.group_by(selection.column("seed")).subquery().c
        outer = [seed[key.name] for key in keys]
        spread = func.stddev_samp(seed.total / cast(func.nullif(seed.present, 0), Double))
        query = select(*outer, func.sum(seed.total), func.min(seed.low), func.max(seed.high))
        query = query.add_columns(func.sum(seed.present), func.sum(seed.points))
        query = query.add_columns(spread, func.count(seed.total)).group_by(*outer)
    else:
        query = query.add_columns(null(), null())
    found = {}
    for *at, total, low, high, present, points, deviation, seeds in selection.points.fetch(query):
        if present:
            mean = low if low == high else total / int(present)
            ci95 = None if deviation is None else deviation * half_width_in_deviations(seeds)
            found[_place(axes, at)] = Cell(mean, low, high, int(present), int(points), ci95)
    return dict(sorted(found.items()))


def tallies(selection: Selection, axes: Sequence[Levels], metric: str) -> dict[Place, Counter[str]]:
    """How many points have each value of a text metric."""
    if not all(axis.items for axis in axes):
        return {}
    word = selection.column(metric)
    keys = [axis.key(selection.column(axis.name)).label(f"key{n}") for n, axis in enumerate(axes)]
    query = selection.select(*keys, word, func.count()).group_by(*keys, word)
    found: dict[Place, Counter[str]] = defaultdict(Counter)
    for *at, value, count in selection.points.fetch(query.order_by(word)):
        if value is not None:
            found[_place(axes, at)][value] = count
    return dict(sorted(found.items()))


def _place(axes: Sequence[Levels], keys: Sequence[float]) -> Place:
    return tuple(axis.index(key) for axis, key in zip(axes, keys, strict=True))
