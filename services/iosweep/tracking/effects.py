"""How each axis moves the main metrics, with the other axes left to vary."""

import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from iosweep.analysis.query import ResultQuery
from iosweep.spec import Axis
from iosweep.store import Store, Sweep
from iosweep_model import SSD, Value

_MOST_AXES = 6
_MOST_POINTS = 20_000
_MOST_LEVELS = 40
_BINS = 12


@dataclass(frozen=True)
class Level:
    """A metric at one value of an axis: the median, and the 10th and 90th percentiles."""

    at: Value
    low: float
    median: float
    high: float


@dataclass(frozen=True)
class Effects:
    axes: Sequence[Axis]
    metrics: Sequence[str]
    levels: dict[tuple[str, str], list[Level]]  # by metric and axis, in the axis's order
    points: int
    out_of: int


def axis_effects(
    store: Store, sweep: Sweep, axes: Sequence[Axis], metrics: Sequence[str]
) -> Effects | None:
    """None if there is nothing to draw. A large sweep is sampled, the same way every time."""
    axes = ([axis for axis in axes if axis.name != "seed"] or axes)[:_MOST_AXES]
    if not axes or not metrics:
        return None
    query = ResultQuery(store, sweep, columns=[*(axis.name for axis in axes), *metrics])
    draw, share = random.Random(0).random, _MOST_POINTS / sweep.done
    rows = [row for chunk in query.chunks() for row in chunk if draw() < share]
    column = dict(zip(query.columns, zip(*rows, strict=True), strict=True))
    levels = {
        (metric, axis.name): _levels(axis.name, column[axis.name], column[metric])
        for metric in metrics
        for axis in axes
    }
    # A metric of a few points in a million may be missing from the sample.
    drawn = [metric for metric in metrics if any(levels[metric, axis.name] for axis in axes)]
    return Effects(axes, drawn, levels, len(rows), sweep.done) if drawn else None


def _levels(
    axis: str, values: Sequence[Value | None], results: Sequence[float | None]
) -> list[Level]:
    pairs = [
        (v, r) for v, r in zip(values, results, strict=True) if v is not None and r is not None
    ]
    pairs.sort(key=lambda pair: (axis == "disk_rpm" and pair[0] == SSD, pair[0]))
    groups = [list(group) for _, group in groupby(pairs, key=lambda pair: pair[0])]
    if len(groups) > _MOST_LEVELS and not isinstance(pairs[0][0], str):
        apart = [groups.pop()] if axis == "disk_rpm" and pairs[-1][0] == SSD else []
        edges = [len(groups) * step // _BINS for step in range(_BINS + 1)]
        groups = [[pair for group in groups[a:b] for pair in group] for a, b in pairwise(edges)]
        groups += apart
    return [_level(group[len(group) // 2][0], [r for _, r in group]) for group in groups]


def _level(at: Value, results: Sequence[float]) -> Level:
    if len(results) == 1:
        return Level(at, results[0], results[0], results[0])
    deciles = statistics.quantiles(results, n=10, method="inclusive")
    return Level(at, deciles[0], deciles[4], deciles[8])
