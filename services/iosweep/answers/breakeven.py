"""Where two options cross, as one axis varies."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from iosweep.analysis.confidence_interval import half_width
from iosweep.analysis.filters import parse_where
from iosweep.analysis.outcomes import least_difference
from iosweep.analysis.selection import better
from iosweep.answers.breakeven_wording import cautions, summary
from iosweep.answers.crossings import Crossing, Curve, Difference, Scale
from iosweep.answers.rounds import Bench, Rounds
from iosweep.answers.seed_results import Evaluate, Reading, imprecise, measure_named, read
from iosweep.answers.space import Settings, Space, check_measurable, factors_of, is_excluded
from iosweep.spec import Axis, Spec
from iosweep.store import Sweep
from iosweep_model import (
    PARAMETERS,
    SSD,
    DriveSpeed,
    InputError,
    Number,
    Value,
    parameter_named,
)

MAX_CASES = 200

_SEEDS = 5
_SCAN = 24
_MOST_OF_THE_SPECS_VALUES = 101
_LOG_FROM_RATIO = 20
_ROUNDING = 1e-9
_EVIDENCE = ("extrapolated", "fitted", "validated")  # weakest first


@dataclass(frozen=True)
class Question:
    """Along `axis`, which of the two `options` for the parameter `choice` has the lower metric?"""

    axis: str
    choice: str
    options: tuple[Value, Value]
    metric: str

    @staticmethod
    def parse(axis: str, between: str, metric: str) -> "Question":
        parameter = parameter_named(axis)
        if not isinstance(parameter, Number) or parameter.name == "seed":
            raise InputError(f"--axis: {parameter.name} is not an amount, so nothing lies between.")
        choice, *others = parse_where([between])
        a, b, *more = (*choice.values, None)
        is_parameter = choice.name in PARAMETERS and choice.name != "seed"
        if others or choice.comparison != "=" or not is_parameter or more != [None]:
            raise InputError("--between takes a parameter and two values, as disk_rpm=15k,ssd.")
        if a is None or b is None or a == b:
            raise InputError(f"--between: give two different values of {choice.name}.")
        if choice.name == parameter.name:
            raise InputError(f"--axis and --between both name {choice.name}. They must differ.")
        return Question(parameter.name, choice.name, (a, b), measure_named(metric))


@dataclass
class _Case:
    """One combination of the spec's other axes."""

    where: Settings
    curve: Curve
    readings: dict[float, Sequence[Reading | None]] = field(default_factory=dict)


class Breakeven:
    """Both options run on the same seeds, so that most of their noise cancels."""

    def __init__(self, spec: Spec, question: Question) -> None:
        self._question = question
        self._scale, self._scan = _scan(spec, question.axis)
        own = (question.axis, question.choice)
        others = tuple(axis for axis in spec.axes if axis.name not in own)
        _check_others(spec, others, own)
        self._spec = replace(
            spec,
            fixed={name: value for name, value in spec.fixed.items() if name not in own},
            axes=(*others, Axis(question.choice, question.options), Axis(own[0], self._scan)),
        )
        check_measurable(self._spec, question.metric)
        self._space = Space(self._spec)
        seeds = self._space.seeds
        self._seeds = seeds if len(seeds) > 1 else seeds + self._space.fresh_seeds(_SEEDS - 1)
        cases = Space(replace(spec, axes=others))
        if cases.count > MAX_CASES:
            raise InputError(
                f"{spec.name} has {cases.count:,} combinations of {', '.join(cases.names)}, and "
                f"the limit is {MAX_CASES}. Fix some of those on the command line, as NAME=VALUE."
            )
        about_cases = [rule for rule in spec.exclude if rule.keys().isdisjoint(own)]
        self._cases = [
            _Case(where, Curve(self._scale))
            for where in map(cases.settings, cases.everywhere())
            if not is_excluded(replace(spec, exclude=tuple(about_cases)), where)
        ]

    def answer(self, bench: Bench) -> tuple[Sweep, dict[str, Any]]:
        expected = len(self._cases) * (len(self._scan) + 12) * 2 * len(self._seeds)
        with Rounds(bench, self._spec, "breakeven", self._space.names, expected) as rounds:
            self.search(rounds.evaluate)
            return rounds.keep(lambda _: self.document())

    def search(self, evaluate: Evaluate) -> None:
        wanted = [(case, value) for case in self._cases for value in self._scan]
        while wanted:
            self._compare(evaluate, wanted)
            wanted = [(case, value) for case in self._cases for value in case.curve.wanted()]

    def _compare(self, evaluate: Evaluate, wanted: Sequence[tuple[_Case, float]]) -> None:
        question = self._question
        settings = [
            {**case.where, question.choice: option, question.axis: value}
            for case, value in wanted
            for option in question.options
        ]
        known = [self._space.known(each) for each in settings]
        runnable = [(each, facts) for each, facts in zip(settings, known, strict=True) if facts]
        is_first_round = not any(case.readings for case in self._cases)
        if is_first_round and not any(map(all, zip(known[::2], known[1::2], strict=True))):
            why = self._space.left_out() or ["`exclude` leaves them out."]
            raise InputError(f"Nowhere in the range can both options run. {why[0]}")
        found = iter(read(evaluate, runnable, self._seeds))
        readings = [next(found) if facts else None for facts in known]
        for at, (case, value) in enumerate(wanted):
            a, b = case.readings[value] = readings[2 * at : 2 * at + 2]
            case.curve.differences[value] = self._difference(a, b) if a and b else None

    def _difference(self, a: Reading, b: Reading) -> Difference | None:
        """Negative where the first option leads."""
        name = self._question.metric
        of_a, of_b = a.each(name), b.each(name)
        overload = a.outcome(name).saturated - b.outcome(name).saturated
        if overload and name != "cost":
            return Difference(math.copysign(math.inf, overload))
        if not (of_a and of_b):
            return None
        way = -1 if self._better == "higher" else 1
        gaps = [way * (x - y) for x, y in zip(of_a, of_b, strict=True)]
        floor = _ROUNDING * max(map(abs, of_a))
        ci95, ci99 = (max(floor, half_width(gaps, confidence)) for confidence in (0.95, 0.99))
        clear = max(ci99, least_difference(name, statistics.fmean(of_a)))
        return Difference(statistics.fmean(gaps), ci95, clear)

    @property
    def _better(self) -> str | None:
        return better(self._question.metric)

    def _leader(self, sign: int | None) -> Value | None:
        return self._question.options[sign > 0] if sign else None

    def document(self) -> dict[str, Any]:
        question = self._question
        if not any(any(case.curve.differences.values()) for case in self._cases):
            raise InputError(
                f"Nowhere in the range does either option have {question.metric}. "
                "Saturated points have no response times: try a lower load."
            )
        document = {
            "metric": question.metric,
            "better": self._better,
            "axis": question.axis,
            "log": self._scale.log,
            "between": {"name": question.choice, "values": list(question.options)},
            "seeds": self._seeds,
            "crossings": [
                self._crossing(case, crossing)
                for case in self._cases
                for crossing in case.curve.crossings()
            ],
            "cases": [self._case(case) for case in self._cases],
        }
        read = (each for case in self._cases for pair in case.readings.values() for each in pair)
        warnings = [
            *cautions(document),
            *imprecise(filter(None, read), [question.metric]),
            *self._space.left_out(),
        ]
        return {"summary": summary(document), "cautions": warnings, **document}

    def _crossing(self, case: _Case, crossing: Crossing) -> dict[str, Any]:
        return {
            "at": crossing.at,
            "low": crossing.low,
            "high": crossing.high,
            "below": self._leader(crossing.below),
            "above": self._leader(-crossing.below),
            "evidence": _evidence(case, crossing.low, crossing.high),
            "where": dict(case.where),
        }

    def _case(self, case: _Case) -> dict[str, Any]:
        metric = self._question.metric
        stretches = [
            {
                "from": stretch.low,
                "to": stretch.high,
                "leader": self._leader(stretch.sign),
                "compared": stretch.sign is not None,
                "evidence": _evidence(case, stretch.low, stretch.high),
            }
            for stretch in case.curve.stretches()
        ]
        curve = [
            [value, *(reading and reading.value(metric) for reading in readings)]
            for value, readings in sorted(case.readings.items())
        ]
        return {"where": dict(case.where), "stretches": stretches, "curve": curve}


def _evidence(case: _Case, low: float, high: float) -> str | None:
    """The weakest that either option has, anywhere in this part of the range."""
    within = (pair for value, pair in case.readings.items() if low <= value <= high)
    seen = {run.get("evidence") for pair in within for each in pair if each for run in each.runs}
    return next((evidence for evidence in _EVIDENCE if evidence in seen), None)


def _scan(spec: Spec, name: str) -> tuple[Scale, list[float]]:
    """The range that the spec gives the axis, and the values to begin with: its own among them."""
    parameter = PARAMETERS[name]
    assert isinstance(parameter, Number)
    axis = next((axis for axis in spec.axes if axis.name == name), None)
    if axis is None and parameter.unit == "%":
        axis = Axis(name, (max(parameter.low, parameter.above_low), parameter.high))
    values: list[float] = []
    if axis:
        listed: Sequence[Any] = axis.values if axis.bounds else sorted(axis.values)
        if isinstance(parameter, DriveSpeed):
            listed = [value for value in listed if value != SSD]
        every = math.ceil(len(listed) / _MOST_OF_THE_SPECS_VALUES) or 1
        chosen = (*listed[::every], *listed[-1:], *(axis.bounds or ()))
        values = sorted({(int if parameter.integer else float)(value) for value in chosen})
    if axis is None or len(values) < 2:
        raise InputError(
            f"--axis: {spec.name} gives {name} no range. Sweep it in the spec, "
            f"or add its two ends to the command, as {name}=LOW,HIGH."
        )
    low, high = values[0], values[-1]
    log = axis.log if axis.bounds else axis.log or 0 < low * _LOG_FROM_RATIO <= high
    only = tuple(value for value in parameter.only if low <= value <= high)
    scale = Scale(low, high, log, parameter.integer, only)
    even = (scale.at(step / _SCAN) for step in range(_SCAN + 1))
    return scale, sorted({*values, *even})


def _check_others(spec: Spec, others: Sequence[Axis], own: Sequence[str]) -> None:
    for factor in factors_of(spec):
        if len(factor.axes) > 1 and any(axis.name in own for axis in factor.axes):
            raise InputError(
                f"{spec.name} has {factor.name} advance `together`, and {' and '.join(own)} "
                "must each vary alone. Fix the others on the command line, as NAME=VALUE."
            )
    for axis in others:
        if axis.continuous:
            raise InputError(
                f"{axis.place}is continuous, and only --axis may be. "
                f"Give it values on the command line, as {axis.name}=VALUE."
            )
