"""Warnings about a spec that is valid, but may not do what its author meant."""

from collections.abc import Iterator, Mapping
from itertools import islice

from iosweep.spec.definition import Spec
from iosweep_model import PARAMETERS, ImpossiblePointError, Resolver


def advice(spec: Spec) -> Iterator[str]:
    """Reads the user's system files, since one may choose the workload."""
    yield from _ignored_parameters(spec)
    yield from _unpriced_values(spec)


def _ignored_parameters(spec: Spec) -> Iterator[str]:
    workloads = _workloads(spec)
    if not workloads:
        return
    which = f"the {' or '.join(workloads)} workload"
    for axis in spec.axes:
        if axis.parameter.workloads.isdisjoint(workloads):
            yield (
                f"{axis.place}has no effect on {which}, which ignores it: "
                "every value of this axis will give the same result."
            )
    for name in spec.fixed:
        if PARAMETERS[name].workloads.isdisjoint(workloads):
            yield f"{name}: has no effect on {which}, which ignores it."


def _workloads(spec: Spec) -> list[str]:
    workloads = list(spec.values_of("workload"))
    if not workloads:
        for system in spec.values_of("system") or [str(PARAMETERS["system"].default)]:
            try:
                workloads.append(Resolver().point({"system": system}).params["workload"])
            except ImpossiblePointError:
                return []
    return list(dict.fromkeys(map(str, workloads)))


def _unpriced_values(spec: Spec) -> Iterator[str]:
    continuous = {axis.name for axis in spec.axes if axis.continuous}
    for name, price in spec.prices.table.items():
        if not isinstance(price, Mapping):
            continue
        unpriced = (value for value in spec.values_of(name) if value not in price)
        shown = ", ".join(dict.fromkeys(map(PARAMETERS[name].display, islice(unpriced, 5))))
        if shown or name in continuous:
            yield (
                f"prices.{name}: there is no price for {shown or 'most of its range'}, "
                "so those points will have no cost."
            )
