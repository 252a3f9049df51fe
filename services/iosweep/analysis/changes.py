"""What a comparison comes to: how each metric moved, and where most."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from iosweep.analysis.comparison import Comparison, change_pct, flat, is_too_close
from iosweep.analysis.selection import better


@dataclass
class Change:
    """How one metric moved from A to B. `one_sided` counts the pairs where only one has it."""

    metric: str
    higher: int = 0
    lower: int = 0
    same: int = 0
    too_close: int = 0
    one_sided: int = 0
    min_pct: float | None = None
    max_pct: float | None = None
    _log_ratios: float = 0.0

    def add(self, a: float | None, b: float | None, precisions: Sequence[float | None]) -> None:
        if a is None or b is None:
            self.one_sided += (a is None) != (b is None)
            return
        if is_too_close(self.metric, a, b, precisions):
            self.too_close += 1
        else:
            self.higher += b > a
            self.lower += b < a
            self.same += b == a
        if a != b:
            self._log_ratios += math.log(b) - math.log(a) if a > 0 and b > 0 else math.nan
        if (pct := change_pct(a, b)) is not None:
            self.min_pct = pct if self.min_pct is None else min(self.min_pct, pct)
            self.max_pct = pct if self.max_pct is None else max(self.max_pct, pct)

    def summary(self) -> dict[str, Any]:
        """`mean_pct` is geometric, so that a halving and a doubling cancel."""
        pairs = self.higher + self.lower + self.same + self.too_close
        has_mean = pairs and math.isfinite(self._log_ratios)
        improved, worsened = {
            "higher": (self.higher, self.lower),
            "lower": (self.lower, self.higher),
            None: (None, None),
        }[better(self.metric)]
        return {
            "mean_pct": 100 * math.expm1(self._log_ratios / pairs) if has_mean else None,
            "min_pct": self.min_pct,
            "max_pct": self.max_pct,
            "better": improved,
            "worse": worsened,
            "too_close": self.too_close,
            "same": self.same,
            "one_sided": self.one_sided,
        }


class Changes:
    """One pass over a comparison. `largest` are its `top` rows that moved most, in any metric."""

    def __init__(self, comparison: Comparison, top: int) -> None:
        self.matched = self.only_a = self.only_b = 0
        self.by_metric = [Change(metric) for metric in comparison.metrics]
        heap: list[tuple[float, int, list[Any]]] = []
        for pair in comparison.pairs():
            if pair.a is None or pair.b is None:
                self.only_a += pair.b is None
                self.only_b += pair.a is None
                continue
            self.matched += 1
            for change, a, b in zip(self.by_metric, pair.a, pair.b, strict=True):
                change.add(a, b, pair.precisions)
            rank = (max(map(distance, pair.a, pair.b)), -self.matched)
            if len(heap) < top:
                heapq.heappush(heap, (*rank, flat(pair.key, pair.a, pair.b)))
            elif heap and rank > heap[0][:2]:
                heapq.heapreplace(heap, (*rank, flat(pair.key, pair.a, pair.b)))
        self.largest = [row for *_, row in sorted(heap, reverse=True)]


def distance(a: float | None, b: float | None) -> float:
    """The same for a halving as for a doubling, and greatest if a metric comes or goes."""
    if a == b:
        return 0.0
    return math.inf if a is None or b is None else abs(b - a) / max(abs(a), abs(b))
