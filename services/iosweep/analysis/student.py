"""Student's interval for a mean."""

import math


def half_width_in_deviations(count: int, confidence: float = 0.95) -> float:
    """For the mean of `count` values, two or more."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, (1 + confidence) / 2)) / math.sqrt(count)
