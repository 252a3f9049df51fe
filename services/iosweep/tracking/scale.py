"""A plot's vertical scale, with round ticks."""

import math
from dataclasses import dataclass
from typing import Self

_LOG_FROM_RATIO = 30
_MOST_STEPS = 4


@dataclass(frozen=True)
class Scale:
    ticks: tuple[float, ...]  # the first and the last are the scale's ends
    log: bool

    @classmethod
    def around(cls, low: float, high: float) -> Self:
        """From zero, so that a small effect looks small; or in powers of ten, for a wide range."""
        if low > 0 and high >= _LOG_FROM_RATIO * low:
            first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
            stride = math.ceil((last - first) / (_MOST_STEPS + 1))
            return cls(tuple(10.0**power for power in range(first, last + stride, stride)), True)
        high = high or 1.0
        unit = 10.0 ** math.floor(math.log10(high / _MOST_STEPS))
        step = next(unit * n for n in (1, 2, 2.5, 5, 10, 20) if unit * n * _MOST_STEPS >= high)
        return cls(tuple(step * n for n in range(math.ceil(high / step) + 1)), False)

    def share(self, value: float) -> float:
        """How far up a value lies, from 0 to 1."""
        first, last = self.ticks[0], self.ticks[-1]
        return math.log(value / first, last / first) if self.log else value / last
