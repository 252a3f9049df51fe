"""Choosing positive numbers, within bounds, so that checks are met as closely as they can be."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import lsq_linear

from iosweep.analysis.validation.scoring import Outcome

Vector = NDArray[np.float64]

# A simulation is noisy and has steps, so slopes are taken over these shares of the bounds in turn.
_RADII = (0.2, 0.15, 0.1, 0.1, 0.06, 0.06, 0.03, 0.02)
# Draws what the data leave open toward the middle of its bounds.
_PRIOR_WEIGHT = 0.01
# A range counts as met this far inside it: a share of its width, or of its one end.
_MARGIN_OF_WIDTH, _MARGIN_OF_END = 0.3, 0.03
_RANGE_WEIGHT = 3
# An error beyond this weighs more, within a limit: several small ones are better than one large.
_LARGE_ERROR, _MOST_WEIGHT = 0.08, 8


def residual(outcome: Outcome) -> float:
    """About the relative error; for a range, how far it is from being safely inside."""
    check, predicted = outcome.check, outcome.predicted
    if predicted is None:
        return 1.0
    if check.value is not None:
        ratio = predicted / check.value
        return math.log(ratio) if ratio > 0 else ratio - 5
    low, high = check.range or (None, None)
    scale = max(abs(low or 0), abs(high or 0)) or 1
    margin = (
        _MARGIN_OF_END * scale if low is None or high is None else _MARGIN_OF_WIDTH * (high - low)
    )
    below = 0 if not low else max(0, low + margin - predicted)
    above = 0 if high is None else max(0, predicted - high + margin)
    return _RANGE_WEIGHT * (above - below) / scale


def fit(
    bounds: Mapping[str, tuple[float, float]],
    outcomes_at: Callable[[dict[str, float]], Sequence[Outcome]],
) -> dict[str, float]:
    """Gauss-Newton steps on a log scale, from the middle of the bounds."""
    low, high = np.log(np.array(list(bounds.values()))).T
    known: dict[bytes, Vector] = {}

    def values(place: Vector) -> dict[str, float]:
        numbers = np.exp(low + place * (high - low))
        return {name: float(f"{number:.3g}") for name, number in zip(bounds, numbers, strict=True)}

    def residuals(place: Vector) -> Vector:
        if place.tobytes() not in known:
            errors = np.array([residual(outcome) for outcome in outcomes_at(values(place))])
            errors *= np.sqrt(1 + np.minimum(np.square(errors / _LARGE_ERROR), _MOST_WEIGHT))
            known[place.tobytes()] = np.concatenate([errors, _PRIOR_WEIGHT * (place - 0.5)])
        return known[place.tobytes()]

    def cost(place: Vector) -> float:
        return float(np.square(residuals(place)).sum())

    best = np.full(len(bounds), 0.5)
    for radius in _RADII:
        steps = np.eye(len(bounds)) * radius
        pairs = [(np.clip(best - step, 0, 1), np.clip(best + step, 0, 1)) for step in steps]
        slopes = np.array(
            [(residuals(up) - residuals(down)) / (up - down).sum() for down, up in pairs]
        ).T
        reach = (np.maximum(-best, -2 * radius), np.minimum(1 - best, 2 * radius))
        move = lsq_linear(slopes, -residuals(best), reach).x
        tried = [best, best + move, best + move / 2, *(place for pair in pairs for place in pair)]
        best = min(tried, key=cost)
    return values(best)
