"""The pairs of a comparison, or a sample of them with each side's best, in a few scans."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import and_, true, tuple_

from iosweep.analysis.selection import Row, Selection
from iosweep.analysis.thinning import with_leaders

_SHAPE = ("sweep", "together", "exclude", "sampler")


@dataclass(frozen=True)
class Pairs:
    """`drawn` is an unbiased `share` of the pairs in which both sides have the metric.

    `best` hold the best point of each side. `unpaired` counts the other points drawn from A.
    """

    drawn: list[tuple[Row, Row]]
    best: list[tuple[Row, Row]]
    share: float
    unpaired: int


def pairs(a: Selection, b: Selection, keys: Sequence[str], metric: str, size: int) -> Pairs:
    """Points pair up where they agree on the keys."""
    names = [*keys, metric]

    def key(row: Row) -> tuple[Any, ...]:
        return tuple(row[name] for name in keys)

    def matched(left: Sequence[Row], right: Sequence[Row]) -> list[tuple[Row, Row]]:
        others = {key(row): row for row in right if row[metric] is not None}
        return [(r, others[key(r)]) for r in left if r[metric] is not None and key(r) in others]

    ours = with_leaders(a, keys, metric, size)
    theirs = with_leaders(b, keys, metric, size)
    partners = _partners(a, ours.with_best, b, keys, names) if theirs.thinned else theirs.rows
    of_best = _partners(b, theirs.best, a, keys, names) if ours.thinned else ours.rows
    drawn = matched(ours.rows, partners)
    best = matched(ours.best, partners) + matched(of_best, theirs.best)
    return Pairs(drawn, best, ours.share, len(ours.rows) - len(drawn))


def _partners(
    source: Selection,
    rows: Sequence[Row],
    target: Selection,
    keys: Sequence[str],
    names: Sequence[str],
) -> list[Row]:
    points = [row["point"] for row in rows]
    if source.sweep.id != target.sweep.id and _shape(source) == _shape(target):
        return target.rows(names, target.among(points))
    if len(rows) == 1 or not keys:
        equal = (target.column(name) == row[name] for row in rows for name in keys)
        return target.rows(names, and_(true(), *equal), limit=1)
    wanted = source.points.select(*map(source.column, keys)).where(source.among(points))
    known = tuple_(*map(target.column, keys)).in_(wanted.correlate(None))
    # IS TRUE makes PostgreSQL hash the keys. As a join, stale statistics could make it quadratic.
    return target.rows(names, known.is_(true()))


def _shape(selection: Selection) -> object:
    """Equal for sweeps whose points have the same indices."""
    return selection.sweep.axes, [selection.sweep.spec.get(key) for key in _SHAPE]
