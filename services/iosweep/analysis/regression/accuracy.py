"""Whether the model is further from the published measurements than it was at the baseline."""

from collections.abc import Mapping
from statistics import fmean

from iosweep.analysis.regression.report import Accuracy, Direction, Finding
from iosweep.formatting import counted

# In percentage points. One measurement has its own limit, since a mean of many would hide it.
MEAN_TOLERANCE = 0.1
SINGLE_TOLERANCE = 2.0

_NAMED = 3

Errors = Mapping[str, float]


def summary(before: Errors, after: Errors, digest: str) -> Accuracy | None:
    """Over the measurements that both have, if any, so that adding one changes nothing."""
    shared = [name for name in after if name in before]
    if not after:
        return None
    return Accuracy(
        measurements=len(shared or after),
        mean_error_pct=fmean(after[name] for name in shared or after),
        baseline_mean_error_pct=fmean(before[name] for name in shared) if shared else None,
        error_pct=dict(after),
        digest=digest,
    )


def finding(before: Errors, after: Errors) -> tuple[Direction, Finding] | None:
    growth = {name: after[name] - before[name] for name in after if name in before}
    if not growth:
        return None
    mean = fmean(growth.values())
    direction: Direction
    if mean > MEAN_TOLERANCE or max(growth.values()) > SINGLE_TOLERANCE:
        direction, moved = "worse", [name for name in growth if growth[name] > MEAN_TOLERANCE]
    elif mean < -MEAN_TOLERANCE:
        direction, moved = "better", [name for name in growth if growth[name] < -MEAN_TOLERANCE]
    else:
        return None
    moved.sort(key=lambda name: -abs(growth[name]))
    most = "; ".join(
        f"{name}: {before[name]:.1f} % to {after[name]:.1f} %" for name in moved[:_NAMED]
    )
    old = fmean(before[name] for name in growth)
    return direction, Finding(
        spec=None,
        summary=(
            f"accuracy ({len(moved):,} of {counted(len(growth), 'published measurement')}): "
            f"mean error {old:.2f} % to {old + mean:.2f} %. Most: {most}"
        ),
        region="published measurements",
        where={},
        points=len(moved),
        of=len(growth),
        metrics=[],
    )
