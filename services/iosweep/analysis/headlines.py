"""The metrics that an engineer looks at first."""

from collections.abc import Iterable

from iosweep.store.result_set import ResultSet
from iosweep_model import WORKLOADS

_RATES = ("tx_per_s", "iops")


def headline_metrics(points: ResultSet, workloads: Iterable[str] | None = None) -> list[str]:
    """Each workload's main metric leads. An open load fixes the rate, which then comes last."""
    is_open = "arrival_per_s" in points.parameters
    ranked = [
        (is_open and name in _RATES, rank, name)
        for workload in (workloads_of(points) if workloads is None else workloads)
        for rank, name in enumerate(WORKLOADS[workload].headline)
    ]
    return list(dict.fromkeys(name for *_, name in sorted(ranked, key=lambda each: each[:2])))


def workloads_of(points: ResultSet) -> list[str]:
    """Those of the points that have a result."""
    if "workload" in points.sweep.axes:
        distinct = points.select(points.column("workload")).distinct()
        found = {workload for (workload,) in points.fetch(distinct)}
    else:
        found = points.unswept.get("workload", set())
    return [name for name in WORKLOADS if name in found]
