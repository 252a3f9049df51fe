"""One swept parameter and its values."""

import math
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from iosweep.spec.ranges import Range
from iosweep_model import PARAMETERS, Parameter, Value


@dataclass(frozen=True)
class Axis:
    """`values` are canonical. They repeat only where the axis advances together with others.

    `range` is how they were written, if not as a list, and `place` is where.
    """

    name: str
    values: Sequence[Value]
    range: Range | None = None
    place: str = field(default="", compare=False)

    @property
    def parameter(self) -> Parameter:
        return PARAMETERS[self.name]

    @property
    def continuous(self) -> bool:
        """Any value within `bounds` may be drawn, and `values` is empty."""
        return self.range is not None and self.range.continuous

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The low and high ends of a range. A list has none."""
        if self.range is None:
            return None
        return min(self.range.first, self.range.last), max(self.range.first, self.range.last)

    @cached_property
    def log(self) -> bool:
        """Whether it is a log range, or a list that at least doubles by a constant factor."""
        if self.range is not None:
            return self.range.log
        numbers = [value for value in self.values if not isinstance(value, str) and value > 0]
        if len(numbers) < max(3, len(self.values)):
            return False
        ratios = [larger / smaller for smaller, larger in pairwise(sorted(numbers))]
        return ratios[0] >= 2 and all(math.isclose(r, ratios[0], rel_tol=1e-3) for r in ratios)

    def at(self, fraction: float) -> Value:
        """The value that a uniform draw from 0 to 1 selects."""
        if self.range is not None and self.continuous:
            return self.range.at(fraction)
        return self.values[min(int(fraction * len(self.values)), len(self.values) - 1)]

    def positions(self, wanted: Collection[Value]) -> set[int]:
        """Where these values stand in `values`, found without listing a range."""
        if not isinstance(steps := self.values, Range):
            return {position for value in wanted for position in self._listed.get(value, ())}
        sign = 1 if steps.first <= steps.last else -1
        nearest = {
            value: bisect_left(steps, sign * float(value), key=lambda step: sign * step)
            for value in wanted
        }
        return {at for value, at in nearest.items() if at < len(steps) and steps[at] == value}

    def to_json(self) -> object:
        return list(self.values) if self.range is None else self.range.to_json()

    @cached_property
    def _listed(self) -> dict[Value, list[int]]:
        listed: dict[Value, list[int]] = {}
        for position, value in enumerate(self.values):
            listed.setdefault(value, []).append(position)
        return listed
