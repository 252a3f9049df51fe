"""A published study's curve as the model draws it, with the measured points that lie on it."""

import contextlib
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field

from iosweep.analysis.validation.measurements import Check, Study
from iosweep.analysis.validation.scoring import simulate_all
from iosweep.formatting import display
from iosweep.spec import Axis, Spec, load_spec
from iosweep_model import ImpossiblePointError, Point, Resolver, Value


@dataclass(frozen=True)
class Series:
    """One line. `measured` holds the checks of this very metric and configuration, by their x."""

    label: str
    x: list[Value] = field(default_factory=list)
    y: list[float] = field(default_factory=list)
    measured: list[tuple[Value, Check]] = field(default_factory=list)


@dataclass(frozen=True)
class Curve:
    """`metric` against `axis`, the spec's first, with a series for each mix of the others."""

    spec: str
    description: str
    metric: str
    axis: Axis
    series: list[Series]


def curve_of(study: Study) -> Curve:
    """For a published study. It takes up to a few seconds."""
    name = f"published/{study.name}"
    spec, resolver = load_spec(name), Resolver()
    axis, *others = spec.axes
    lines = {}
    for values in itertools.product(*(other.values for other in others)):
        fixed = dict(zip((other.name for other in others), values, strict=True))
        label = ", ".join(f"{key}={display(key, value)}" for key, value in fixed.items())
        lines[label] = _line(resolver, spec, fixed)
    results = simulate_all(point for line in lines.values() for point in line.values())
    series = [Series(label) for label in lines]
    for each, line in zip(series, lines.values(), strict=True):
        for x, point in line.items():
            each.x.append(x)
            each.y.append(float(results[point.key].metrics[study.curve]))
            each.measured.extend(
                (x, check) for check in study.checks if _measures(check, study, point, resolver)
            )
    return Curve(name, spec.description, study.curve, axis, [each for each in series if each.x])


def _line(resolver: Resolver, spec: Spec, fixed: Mapping[str, Value]) -> dict[Value, Point]:
    axis, points = spec.axes[0], {}
    for x in axis.values:
        with contextlib.suppress(ImpossiblePointError):
            points[x] = resolver.point({**spec.fixed, **fixed, axis.name: x})
    return points


def _measures(check: Check, study: Study, point: Point, resolver: Resolver) -> bool:
    if check.metric != study.curve or check.versus is not None or check.doubtful:
        return False
    return (
        resolver.point({**check.params, "precision_pct": point.params["precision_pct"]}).key
        == point.key
    )
