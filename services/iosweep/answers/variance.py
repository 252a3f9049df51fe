"""Splitting the variance of a result among the factors that it depends on."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]

_RESAMPLES = 200
_SEED = 1


@dataclass(frozen=True)
class Share:
    """`first` is the factor's own share of the variance. `total` adds its interactions."""

    first: float
    total: float
    first_ci95: float = 0.0
    total_ci95: float = 0.0


def is_constant(results: Floats) -> bool:
    """Whether the results differ by no more than rounding."""
    return bool(np.ptp(results) <= 1e-12 * np.abs(results).max())


def saltelli_design(factors: int, samples: int) -> Floats:
    """Fractions from 0 to 1: for each sample, `factors + 2` rows that differ as SALib expects."""
    from SALib.sample import sobol

    design: Floats = sobol.sample(_problem(factors), samples, calc_second_order=False, seed=_SEED)
    return design


def sobol_shares(results: Floats) -> list[Share]:
    """`results` has a row for each sample of the design."""
    from SALib.analyze import sobol

    found = sobol.analyze(
        _problem(results.shape[1] - 2),
        results.ravel(),
        calc_second_order=False,
        num_resamples=_RESAMPLES,
        seed=_SEED,
    )
    columns = (found[key].tolist() for key in ("S1", "ST", "S1_conf", "ST_conf"))
    return [Share(*row) for row in zip(*columns, strict=True)]


class GridSplit:
    """The same shares, from every point of a grid. `codes` numbers each factor's values from 0."""

    def __init__(self, codes: list[Codes], results: Floats) -> None:
        self._codes = codes
        self._centred = results - results.mean()
        self._squares = float(self._centred @ self._centred)

    def shares(self) -> list[Share]:
        everyone = range(len(self._codes))
        return [
            Share(
                first=self._explained([factor]),
                total=max(0.0, 1 - self._explained([f for f in everyone if f != factor])),
            )
            for factor in everyone
        ]

    def interactions(self) -> dict[tuple[int, int], float]:
        """For each pair, the share that neither has alone."""
        alone = [self._explained([factor]) for factor in range(len(self._codes))]
        return {
            (a, b): self._explained([a, b]) - alone[a] - alone[b]
            for a, b in combinations(range(len(alone)), 2)
        }

    def _explained(self, factors: list[int]) -> float:
        """The variance of the mean for each combination of these factors, as a share."""
        groups = np.zeros(len(self._centred), np.int64)
        for factor in factors:
            groups = groups * (self._codes[factor].max() + 1) + self._codes[factor]
            if groups.max() >= len(groups):  # a grid with gaps: number only the groups it has
                groups = np.unique(groups, return_inverse=True)[1]
        sums, counts = np.bincount(groups, self._centred), np.bincount(groups)
        return math.fsum(sums**2 / np.maximum(counts, 1)) / self._squares


def _problem(factors: int) -> dict[str, object]:
    names = [f"x{factor}" for factor in range(factors)]
    return {"num_vars": factors, "names": names, "bounds": [[0.0, 1.0]] * factors}
