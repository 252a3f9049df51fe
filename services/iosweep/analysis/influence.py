"""How much each axis moves a metric by itself, among some points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iosweep.analysis.levels import Levels
from iosweep.analysis.selection import Row


@dataclass(frozen=True)
class Spread:
    """The mean at one level, and the 10th and 90th percentiles."""

    mean: float
    low: float
    high: float
    points: int


@dataclass(frozen=True)
class Influence:
    """`share` of the metric's variance lies between the levels. `spreads` are by their index."""

    levels: Levels
    share: float
    spreads: dict[int, Spread]


def influences(
    rows: Sequence[Row], axes: Sequence[Levels], metric: str, *, sampled: bool
) -> list[Influence]:
    """The strongest first. For `sampled` points, what chance alone would explain is taken off."""
    rows = [row for row in rows if row[metric] is not None]
    if not rows:
        return []
    values = np.array([row[metric] for row in rows], dtype=float)
    mean, varies = values.mean(), values.min() < values.max()
    total = float(((values - mean) ** 2).sum())
    found = []
    for levels in axes:
        at = np.array([levels.index(row[levels.name]) for row in rows])
        spreads = {int(index): _spread(values[at == index]) for index in np.unique(at)}
        between = sum(each.points * (each.mean - mean) ** 2 for each in spreads.values())
        if sampled and len(rows) > len(spreads):
            between -= (len(spreads) - 1) * (total - between) / (len(rows) - len(spreads))
        share = max(0.0, float(between / total)) if varies and total else 0.0
        found.append(Influence(levels, share, spreads))
    return sorted(found, key=lambda each: -each.share)


def _spread(values: "np.typing.NDArray[np.float64]") -> Spread:
    low, high = np.percentile(values, [10, 90])
    return Spread(float(values.mean()), float(low), float(high), len(values))
