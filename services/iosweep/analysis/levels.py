"""An axis as a few levels: its own values, or ranges of them where it has too many."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from sqlalchemy import ColumnElement, case, literal_column

from iosweep.analysis.filters import Condition
from iosweep.spec import Axis
from iosweep_model import SSD, DriveSpeed, Value

_MOST_LISTED = 2000


@dataclass(frozen=True)
class Level:
    """From `low` to `high`. Where two levels meet, the value belongs to the upper one."""

    low: Any
    high: Any


@dataclass(frozen=True)
class Levels:
    """Numbers ascend, with SSD after every speed. Words keep the spec's order."""

    axis: Axis
    items: Sequence[Level]

    @classmethod
    def of(cls, axis: Axis, most: int, where: Sequence[Condition] = ()) -> "Levels":
        """The values that the conditions leave. Words are never merged, however many."""
        own = [each for each in where if each.name == axis.name]
        named = next((each.values for each in own if each.comparison == "="), None)
        is_long = axis.range is not None and not 0 < axis.range.size <= _MOST_LISTED
        if is_long and named is None:
            return cls(axis, _slices(axis, most, own))
        listed = dict.fromkeys((named or ()) if is_long else axis.values)
        values = [v for v in listed if v is not None and all(each.admits(v) for each in own)]
        if axis.parameter.type is str:
            return cls(axis, [Level(value, value) for value in values])
        has_ssd = isinstance(axis.parameter, DriveSpeed) and SSD in values
        numbers = sorted(value for value in values if not (has_ssd and value == SSD))
        count = min(len(numbers), most - has_ssd)
        cuts = [len(numbers) * step // count for step in range(count + 1)] if count else []
        items = [Level(numbers[start], numbers[stop - 1]) for start, stop in pairwise(cuts)]
        return cls(axis, [*items, Level(SSD, SSD)] if has_ssd else items)

    @property
    def name(self) -> str:
        return self.axis.name

    @cached_property
    def merged(self) -> bool:
        return any(level.low != level.high for level in self.items)

    def index(self, value: Value) -> int:
        """Of the level that holds a value, or a `key`."""
        if value in self._by_low:
            return self._by_low[value]
        return self._by_low[self._lows[max(0, bisect_right(self._lows, value) - 1)]]

    def key(self, column: ColumnElement[Any]) -> ColumnElement[Any]:
        """What to group rows by."""
        return stepped(column, self._lows, self._lows) if self.merged else column

    @cached_property
    def _by_low(self) -> dict[Any, int]:
        return {level.low: index for index, level in enumerate(self.items)}

    @cached_property
    def _lows(self) -> list[Any]:
        return sorted(self._by_low)


def stepped(
    column: ColumnElement[Any], starts: Sequence[float], values: Sequence[float]
) -> ColumnElement[Any]:
    """The value of the last step that starts at or below the column, by binary search."""
    if len(starts) == 1:
        return _constant(values[0])
    half = len(starts) // 2
    below = stepped(column, starts[:half], values[:half])
    above = stepped(column, starts[half:], values[half:])
    return case((column < _constant(starts[half]), below), else_=above)


def _constant(number: float) -> ColumnElement[Any]:
    """Not bound, since PostgreSQL must see that a grouped and a selected expression are one."""
    if isinstance(number, int):
        return literal_column(str(number))
    return literal_column(f"CAST({float(number)!r} AS DOUBLE PRECISION)")


def _slices(axis: Axis, most: int, own: Sequence[Condition]) -> list[Level]:
    assert axis.bounds is not None
    limits: list[tuple[str, Any]] = [(each.comparison[0], each.values[0]) for each in own]
    low = max([axis.bounds[0], *(value for side, value in limits if side == ">")])
    high = min([axis.bounds[1], *(value for side, value in limits if side == "<")])
    if low >= high:
        return [Level(low, high)] if low == high else []
    shares = (step / most for step in range(1, most))
    inner = (low * (high / low) ** s if axis.log else low + (high - low) * s for s in shares)
    if axis.parameter.type is int:
        whole = {math.ceil(low), *map(math.ceil, inner), math.floor(high) + 1}
        return [Level(start, stop - 1) for start, stop in pairwise(sorted(whole))]
    digits = 3 + max(0, round(math.log10(high / (high - low))))
    rounded = (float(f"{edge:.{digits}g}") for edge in inner)
    edges = {float(low), float(high), *(edge for edge in rounded if low < edge < high)}
    return [Level(start, stop) for start, stop in pairwise(sorted(edges))]
