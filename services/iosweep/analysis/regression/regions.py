"""Describes a set of points by a few conditions on the axes, such as 'SSD, under zHPF'."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from iosweep.formatting import display
from iosweep_model import Value

MOST_REGIONS = 4

_FEW_VALUES = 24  # a numeric axis with more is described by an interval
_LISTED = 3
_WORTH_A_SPLIT = 0.2  # the share of a region that must fall away
_CHANCE_MARGIN = 0.05

Points = frozenset[int]


@dataclass(frozen=True)
class Region:
    """`where` has the values of each axis that narrows it. It holds `size` points in all."""

    where: dict[str, list[Value]]
    marked: Points
    size: int


class Space:
    """The points of one spec, each known by its place."""

    def __init__(self, points: Sequence[Mapping[str, Value]]) -> None:
        self._points = points
        self._all = frozenset(range(len(points)))
        self._having: dict[str, dict[Value, set[int]]] = {}
        for at, point in enumerate(points):
            for axis, value in point.items():
                self._having.setdefault(axis, {}).setdefault(value, set()).add(at)
        self._order = {
            axis: sorted(having) if self._is_numeric(axis) else list(having)
            for axis, having in self._having.items()
        }

    def regions(self, marked: Collection[int]) -> list[Region]:
        """A few boxes that hold every marked point and little else, the fullest first."""
        parts = [frozenset(marked)] if marked else []
        while 0 < len(parts) < MOST_REGIONS:
            splits = [(gain, part, half) for part in parts for gain, half in self._splits(part)]
            if not splits:
                break
            _, part, half = max(splits, key=lambda split: split[0])
            parts.remove(part)
            parts += [half, part - half]
        return [self._region(part) for part in sorted(parts, key=len, reverse=True)]

    def describe(self, region: Region) -> str:
        conditions = [self._condition(axis, values) for axis, values in region.where.items()]
        if conditions:
            return "only " + ", ".join(conditions)
        return "everywhere" if 2 * len(region.marked) > region.size else "scattered"

    def _is_numeric(self, axis: str) -> bool:
        return not any(isinstance(value, str | bool) for value in self._having[axis])

    def _is_fine(self, axis: str) -> bool:
        return len(self._having[axis]) > _FEW_VALUES and self._is_numeric(axis)

    def _box(self, part: Points) -> dict[str, list[Value]]:
        box = {}
        for axis, order in self._order.items():
            seen = {self._points[at][axis] for at in part}
            places = [place for place, value in enumerate(order) if value in seen]
            if self._is_fine(axis):
                places = list(range(places[0], places[-1] + 1))
            if len(places) < len(order):
                box[axis] = [order[place] for place in places]
        return box

    def _with(self, axis: str, values: Sequence[Value]) -> Points:
        return frozenset().union(*(self._having[axis][value] for value in values))

    def _size(self, box: Mapping[str, Sequence[Value]]) -> int:
        return len(self._all.intersection(*(self._with(*condition) for condition in box.items())))

    def _splits(self, part: Points) -> Iterator[tuple[int, Points]]:
        """The halves whose own boxes would hold far fewer points, and how many fewer."""
        box = self._box(part)
        size = self._size(box)
        if size - len(part) < _WORTH_A_SPLIT * size:
            return
        for axis, order in self._order.items():
            values = box.get(axis, order)
            stride = len(values) // _FEW_VALUES + 1
            cuts = [values[:end] for end in range(1, len(values), stride)]
            if not self._is_fine(axis):
                cuts += [[value] for value in values[1:-1:stride]]
            for cut in cuts:
                half = part & self._with(axis, cut)
                gain = size - self._size(self._box(half)) - self._size(self._box(part - half))
                if gain >= _WORTH_A_SPLIT * size:
                    yield gain, half

    def _region(self, part: Points) -> Region:
        """Without the conditions that others imply, or that a sample meets by chance."""
        box = self._box(part)
        size = self._size(box)
        for axis in sorted(box, key=lambda axis: len(box[axis]))[::-1]:
            without = {other: values for other, values in box.items() if other != axis}
            margin = _CHANCE_MARGIN + 2 / len(part) if self._is_fine(axis) and len(part) > 9 else 0
            if (wider := self._size(without)) <= size * (1 + margin):
                box, size = without, wider
        return Region(box, part, size)

    def _condition(self, axis: str, values: Sequence[Value]) -> str:
        order = self._order[axis]
        shown = [display(axis, value) for value in values]
        first = order.index(values[0])
        is_run = self._is_numeric(axis) and values == order[first : first + len(values)]
        # SSD sorts as 0 RPM, but is no slow drive.
        if is_run and len(values) > _LISTED - 1 and "SSD" not in shown:
            return f"{axis}={shown[0]} to {shown[-1]}"
        others = [display(axis, value) for value in order if value not in set(values)]
        if len(values) > _LISTED >= len(others):
            return f"{axis} other than {' or '.join(others)}"
        return f"{axis}={' or '.join(shown)}"
