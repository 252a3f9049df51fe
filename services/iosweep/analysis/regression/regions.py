"""Describes a set of points by a few conditions on the axes, such as 'SSD, under zHPF'."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from iosweep.formatting import display
from iosweep_model import Value

MOST_REGIONS = 4

_FEW_VALUES = 24  # a numeric axis with more is fine, and is described by an interval
_LISTED = 3
_WORTH_A_SPLIT = 0.2  # the share of a region that must fall away
_CHANCE_MARGIN = 0.05  # a sample's marked points stop short of the ends of any axis

Points = NDArray[np.intp]
Box = dict[str, NDArray[np.bool_]]  # for each axis that narrows it, which values it has


@dataclass(frozen=True)
class Region:
    """`where` has the values of each axis that narrows it. It holds `size` points in all."""

    where: dict[str, list[Value]]
    marked: frozenset[int]
    size: int


class _Axis:
    """`ranks` has each point's place among the `values`."""

    def __init__(self, column: Sequence[Value]) -> None:
        distinct = list(dict.fromkeys(column))
        self.is_numeric = not any(isinstance(value, str | bool) for value in distinct)
        self.is_fine = self.is_numeric and len(distinct) > _FEW_VALUES
        self.values = sorted(distinct) if self.is_numeric else distinct
        rank = {value: at for at, value in enumerate(self.values)}
        self.ranks: Points = np.array([rank[value] for value in column])

    def spanned(self, part: Points) -> NDArray[np.bool_]:
        ranks, has = self.ranks[part], np.zeros(len(self.values), np.bool_)
        has[slice(ranks.min(), ranks.max() + 1) if self.is_fine else ranks] = True
        return has

    def cuts(self, part: Points) -> Iterator[NDArray[np.bool_]]:
        """Ways to halve the points: at a threshold, or one value from the rest."""
        ranks = self.ranks[part]
        seen = np.unique(ranks)
        for rank in seen[1 :: len(seen) // _FEW_VALUES + 1]:
            yield ranks < rank
            if not self.is_fine:
                yield ranks == rank


class Space:
    """The points of one spec, each known by its place."""

    def __init__(self, points: Sequence[Mapping[str, Value]]) -> None:
        self._count = len(points)
        names = points[0] if points else ()
        self._axes = {name: _Axis([point[name] for point in points]) for name in names}

    def regions(self, marked: Collection[int]) -> list[Region]:
        """A few boxes that hold every marked point and little else, the fullest first."""
        parts: list[Points] = [np.array(list(marked))] if marked else []
        while len(parts) < MOST_REGIONS:
            splits = ((at, *split) for at, part in enumerate(parts) for split in self._splits(part))
            best = max(splits, key=lambda split: split[1], default=None)
            if best is None:
                break
            at, _, halves = best
            parts[at : at + 1] = halves
        return [self._region(part) for part in sorted(parts, key=len, reverse=True)]

    def describe(self, region: Region) -> str:
        conditions = [self._condition(name, values) for name, values in region.where.items()]
        if conditions:
            return "only " + ", ".join(conditions)
        return "everywhere" if 2 * len(region.marked) > region.size else "scattered"

    def _box(self, part: Points) -> Box:
        spans = {name: axis.spanned(part) for name, axis in self._axes.items()}
        return {name: has for name, has in spans.items() if not has.all()}

    def _size(self, box: Box) -> int:
        inside = np.ones(self._count, np.bool_)
        for name, has in box.items():
            inside &= has[self._axes[name].ranks]
        return int(inside.sum())

    def _splits(self, part: Points) -> Iterator[tuple[int, list[Points]]]:
        """Halves whose own boxes would hold far fewer points, after how many fewer."""
        size = self._size(self._box(part))
        for axis in self._axes.values():
            for cut in axis.cuts(part):
                halves = [part[cut], part[~cut]]
                gain = size - sum(self._size(self._box(half)) for half in halves)
                if gain >= _WORTH_A_SPLIT * size:
                    yield gain, halves

    def _region(self, part: Points) -> Region:
        """Without the conditions that others imply, or that a sample meets by chance."""
        box = self._box(part)
        size = self._size(box)
        for name in sorted(box, key=lambda name: int(box[name].sum()))[::-1]:
            without = {other: has for other, has in box.items() if other != name}
            is_sampled = self._axes[name].is_fine and len(part) >= 10
            margin = _CHANCE_MARGIN + 2 / len(part) if is_sampled else 0
            if (wider := self._size(without)) <= size * (1 + margin):
                box, size = without, wider
        where = {name: list(compress(self._axes[name].values, has)) for name, has in box.items()}
        return Region(where, frozenset(part.tolist()), size)

    def _condition(self, name: str, values: Sequence[Value]) -> str:
        axis = self._axes[name]
        shown = [display(name, _brief(value) if axis.is_fine else value) for value in values]
        first = axis.values.index(values[0])
        is_run = axis.is_numeric and values == axis.values[first : first + len(values)]
        # SSD sorts as 0 RPM, but is no slow drive.
        ssd = ["SSD"] if shown[0] == "SSD" else []
        if is_run and len(values) - len(ssd) >= _LISTED:
            return f"{name}={' or '.join([*ssd, shown[len(ssd)]])} to {shown[-1]}"
        inside = set(values)
        others = [display(name, value) for value in axis.values if value not in inside]
        if len(values) > _LISTED >= len(others):
            return f"{name} other than {' or '.join(others)}"
        return f"{name}={' or '.join(shown)}"


def _brief(value: Value) -> Value:
    return float(f"{value:.4g}") if isinstance(value, float) else value
