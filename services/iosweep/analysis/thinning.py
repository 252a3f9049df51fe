"""A bounded sample of any number of points, which never loses the best of them.

A pilot of a few thousand points, read by index, tells how many match and how good a point must be
to matter. One scan then fetches both the sample and every point that beats the pilot's best.
"""

import heapq
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from sqlalchemy import BigInteger, ColumnElement, and_, cast, or_

from iosweep.analysis.levels import stepped
from iosweep.analysis.selection import Row, Selection, badness

_PILOT = 4000
_MOST_ROWS = 100_000
_MOST_STEPS = 64
# Fibonacci hashing spreads the sample evenly over a grid, whatever the lengths of its axes.
_GOLDEN, _WORD = 2654435761, 2**32

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Sample:
    """`rows` are an unbiased `share` of the matching points. `best` are chosen from all of them.

    They are not `certain` if more points came close to the best than could be examined.
    """

    rows: list[Row]
    best: list[Row]
    share: float
    certain: bool = True

    @property
    def thinned(self) -> bool:
        return self.share < 1

    @property
    def with_best(self) -> list[Row]:
        return list({row["point"]: row for row in (*self.rows, *self.best)}.values())


def with_leaders(
    selection: Selection, names: Sequence[str], metric: str, size: int, leaders: int = 1
) -> Sample:
    """About `size` points at most, and the best few by a metric, best first."""
    sign, column = badness(metric), selection.scanned(metric)

    def choose(rows: Sequence[Row]) -> list[Row]:
        present = (row for row in rows if row[metric] is not None)
        return heapq.nsmallest(leaders, present, key=lambda row: (sign * row[metric], row["point"]))

    def rivals(best: Sequence[Row]) -> ColumnElement[bool]:
        if len(best) < leaders:
            return column.is_not(None)
        last: float = best[-1][metric]
        return column < last if sign > 0 else column > last

    return _sample(selection, [*names, metric], size, choose, rivals)


def with_front(selection: Selection, names: Sequence[str], x: str, y: str, size: int) -> Sample:
    """About `size` points at most, and the Pareto front of two metrics, from the best `x` on."""

    def scores(row: Row) -> tuple[float, float]:
        return badness(x) * row[x], badness(y) * row[y]

    def choose(rows: Sequence[Row]) -> list[Row]:
        present = (row for row in rows if row[x] is not None and row[y] is not None)
        front: list[Row] = []
        for row in sorted(present, key=lambda row: (scores(row), row["point"])):
            if not front or scores(row)[1] < scores(front[-1])[1]:
                front.append(row)
        return front

    def rivals(front: Sequence[Row]) -> ColumnElement[bool]:
        across, up = (
            selection.scanned(n) if badness(n) > 0 else -selection.scanned(n) for n in (x, y)
        )
        if not front:
            return and_(across.is_not(None), up.is_not(None))
        starts, bars = zip(*map(scores, evenly(front, _MOST_STEPS)), strict=True)
        return or_(across < starts[0], up < stepped(across, starts, bars))

    return _sample(selection, [*names, x, y], size, choose, rivals)


def evenly(rows: Sequence[_Item], most: int) -> list[_Item]:
    """Spread over the rows, with the first and the last."""
    if len(rows) <= most:
        return list(rows)
    return [rows[(len(rows) - 1) * step // (most - 1)] for step in range(most)]


def _sample(
    selection: Selection,
    names: Sequence[str],
    size: int,
    choose: Callable[[Sequence[Row]], list[Row]],
    rivals: Callable[[Sequence[Row]], ColumnElement[bool]],
) -> Sample:
    sweep, share, pilot = selection.sweep, 1.0, []
    if sweep.done > size:
        indices = _pilot(sweep.points)
        pilot = selection.rows(names, selection.among(indices))
        share = min(1.0, size * len(indices) / (max(1, len(pilot)) * sweep.points))
    if share == 1:
        rows = sorted(selection.rows(names), key=lambda row: row["point"])
        return Sample(rows, choose(rows), share)
    best, bar = choose(pilot), int(share * _WORD)
    drawn = cast(selection.column("point"), BigInteger) * _GOLDEN % _WORD < bar
    found = selection.rows(names, or_(drawn, rivals(best)), limit=_MOST_ROWS)
    certain = len(found) < _MOST_ROWS
    best = choose(list({row["point"]: row for row in (*best, *found)}.values()))
    if not certain:
        found = selection.rows(names, drawn)
    rows = [row for row in found if row["point"] * _GOLDEN % _WORD < bar]
    return Sample(sorted(rows, key=lambda row: row["point"]), best, share, certain)


@lru_cache(maxsize=16)
def _pilot(points: int) -> list[int]:
    return sorted(random.Random(0).sample(range(points), min(points, _PILOT)))
