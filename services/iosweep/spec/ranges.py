"""Ranges, whose values are worked out when they are asked for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import overload

DIGITS = 6
_FLOAT_DIGITS = 15
_LOG_DIGITS = 12  # as many as survive `log` and `exp`


def exact(number: float) -> Fraction:
    """The decimal that was typed, and not the binary fraction nearest to it."""
    return Fraction(repr(number))


@dataclass(frozen=True)
class Range(Sequence[float]):
    """From `first` to `last`, by `step` or in so many `points`. With neither it is continuous."""

    first: float
    last: float
    integer: bool
    step: float | None = None
    points: int | None = None
    log: bool = False

    @property
    def continuous(self) -> bool:
        return self.step is None and self.points is None

    @cached_property
    def size(self) -> int:
        """The number of values, which may be too large for `len`. A continuous range has none."""
        if self.step is None:
            return self.points or 0
        return self._span // exact(self.step) + 1

    @property
    def may_repeat(self) -> bool:
        """Whether neighbours can round to the same value."""
        if self.size < 2:
            return False
        if self.first == self.last:
            return True
        if not self.integer:
            return self._digits > (_LOG_DIGITS if self.log else _FLOAT_DIGITS)
        if self.log:
            return min(self.first, self.last) * math.expm1(abs(self._log_gap)) < 1.001
        return abs(self._gap) < 1

    def at(self, fraction: float) -> float:
        """The value this far through the range, from 0 to 1, whatever its step."""
        low, high = sorted((self.first, self.last))
        top = high + 1 if self.integer else high
        if self.log:
            value = low ** (1 - fraction) * top**fraction
        else:
            value = low + (top - low) * fraction
        value = math.floor(value) if self.integer else float(f"{value:.{DIGITS + 2}g}")
        return min(max(value, low), high)

    def divided(self, at_least: int) -> "Range":
        """A continuous range as a fine, ascending one. Whole numbers may make fewer values."""
        low, high = sorted((self.first, self.last))
        if self.integer:
            return Range(low, high, integer=True, step=1)
        fine = replace(self, first=low, last=high, points=10 ** len(str(at_least)) + 1)
        while fine.may_repeat:
            fine = replace(fine, points=fine.size // 10 + 1)
        return fine

    def to_json(self) -> dict[str, object]:
        keys = {"from": self.first, "to": self.last, "step": self.step, "points": self.points}
        scale = {"scale": "log"} if self.log else {}
        return {**{key: value for key, value in keys.items() if value is not None}, **scale}

    def __len__(self) -> int:
        return self.size

    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> list[float]: ...
    def __getitem__(self, index: int | slice) -> float | list[float]:
        if isinstance(index, slice):
            return [self._value(position) for position in range(self.size)[index]]
        return self._value(range(self.size)[index])

    def _value(self, position: int) -> float:
        if position == 0 or self.first == self.last:
            return self.first
        if position + 1 == self.points:
            return self.last
        if self.log:
            value = math.exp(math.log(self.first) + position * self._log_gap)
            if self.integer:
                return sorted((self.first, round(value), self.last))[1]
        else:
            start, gap, denominator = self._over_one_denominator
            if self.integer:
                return (2 * (start + position * gap) + denominator) // (2 * denominator)
            value = (start + position * gap) / denominator
            if self._is_decimal:
                return value
        return float(f"{value:.{self._digits}g}")

    @property
    def _span(self) -> Fraction:
        return exact(self.last) - exact(self.first)

    @cached_property
    def _gap(self) -> Fraction:
        return self._span / (self.size - 1) if self.step is None else exact(self.step)

    @cached_property
    def _log_gap(self) -> float:
        return (math.log(self.last) - math.log(self.first)) / (self.size - 1)

    @cached_property
    def _over_one_denominator(self) -> tuple[int, int, int]:
        denominator = math.lcm(exact(self.first).denominator, self._gap.denominator)
        return int(exact(self.first) * denominator), int(self._gap * denominator), denominator

    @cached_property
    def _is_decimal(self) -> bool:
        return 10**30 % self._gap.denominator == 0

    @cached_property
    def _digits(self) -> int:
        """Enough to tell neighbours apart. Rounding also hides how platforms differ in `exp`."""
        largest = exact(max(self.first, self.last))
        gap = abs(self._log_gap if self.log else float(self._gap / largest))
        return max(DIGITS, 1 + math.ceil(-math.log10(gap / 2))) if gap > 1e-99 else 99
