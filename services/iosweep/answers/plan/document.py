"""A plan as `--json` gives it. Its tables, figures and report are all made from this."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from iosweep.analysis.outcomes import outcome
from iosweep.analysis.plan_words import month_after, target_words
from iosweep.answers.plan.confidence import Doubt
from iosweep.answers.plan.offers import NOTHING, Holding
from iosweep.answers.plan.outlook import KEEPS_UP, YEAR, Outlook
from iosweep.answers.plan.schedules import Schedule, Schedules
from iosweep.answers.plan.search import Found, Purchase
from iosweep.answers.plan.survey import Survey
from iosweep.answers.plan.wording import statements
from iosweep.answers.rounds import Bench, Rounds
from iosweep.store import Sweep
from iosweep_model import MODEL_VERSION, Value
from iosweep_model.bands import band

Part = dict[str, Any]

_POINTS_A_DRAW_AND_OPTION, _POINTS_A_HOLDING = 2.5, 5


def plan(bench: Bench, outlook: Outlook, draws: int, start: str) -> tuple[Sweep, Part]:
    """`start` is the month of today's load, as `2027-01`."""
    offers = outlook.offers
    expected = _POINTS_A_DRAW_AND_OPTION * draws * len(offers.options)
    expected += _POINTS_A_HOLDING * len(offers.holdings)
    with Rounds(bench, outlook.spec, "plan", outlook.axes, round(expected)) as rounds:
        found = Found(Survey(outlook, rounds.evaluate, draws))
        document = _Writer(found, start).document(found.confidence.doubt())
        said = statements(document)
        document = {"summary": list(said.values()), "statements": said, **document}
        return rounds.keep(lambda _: document)


class _Writer:
    def __init__(self, found: Found, start: str) -> None:
        self._found, self._start, self._survey = found, start, found.survey
        self._outlook, self._offers = found.survey.outlook, found.survey.outlook.offers
        self._schedules = found.schedules
        self._targets = [target for target in self._outlook.targets if target != KEEPS_UP]

    def document(self, doubt: Doubt | None) -> Part:
        found, outlook = self._found, self._outlook
        verdicts = list(found.confidence.verdicts.values())
        purchases = [self._purchase(each) for each in found.purchases]
        meeting = (not each.miss if found.suffices else bool(each.rival) for each in verdicts)
        return {
            "cautions": [*outlook.cautions(), *self._cautions()],
            "name": outlook.spec.name,
            "description": outlook.spec.description,
            "start": self._start,
            **{key: at for key, at in outlook.horizon.to_json().items() if key != "require"},
            "targets": [each.text for each in self._targets],
            "target_details": [
                {
                    "target": each.text,
                    "words": target_words(each.condition),
                    "metric": each.name,
                    "limit": each.condition.values[0] if each.is_limit else None,
                }
                for each in outlook.targets
            ],
            "options": [self._option(*each) for each in self._offers.singles.items()],
            "schedule": purchases if found.suffices else None,
            "stopgap": None if found.suffices or not found.schedule else purchases,
            "breaks": None if found.longest is None else self._breaks(found.longest),
            **self._costs(found.schedule),
            "runner_up": self._runner_up(),
            "draws": len(verdicts),
            "holds_pct": 100 * sum(each.stands for each in verdicts) / len(verdicts),
            "meets_pct": 100 * sum(meeting) / len(verdicts),
            "overturned_by": doubt and self._doubt(doubt),
            "bears_growth": self._bearable_growth(),
            "timeline": self._plan_timeline(),
            "model": self._model(),
        }

    def _life(self, holding: Holding) -> Part:
        course, until = self._survey.course(holding), self._outlook.months
        if holding in self._outlook.impossible:
            return {"lasts_years": 0.0, "low": 0.0, "high": 0.0, "runs_out_of": None}
        target, (_, missed) = course.ended_by(until), course.bracket(until)
        low, high = self._found.bands[holding]
        return {
            "lasts_years": _years(course.life(until)),
            "low": _years(low),
            "high": _years(high),
            "runs_out_of": target and target.text,
            "bottleneck": None if missed is None else course.metric("bottleneck", missed),
        }

    def _option(self, name: str, holding: Holding) -> Part:
        option, months = self._offers.options[name], self._outlook.months
        kept = Schedules(self._survey, months).costs((holding,) * self._outlook.horizon.years)
        can_run = holding in self._outlook.points
        return {
            "name": name,
            **self._life(holding),
            "cost": round(sum(map(sum, kept)), 2) if can_run else None,
            "price": option.price,
            "yearly": option.yearly,
            "msu_cost": round(sum(year.msu for year in kept), 2) if can_run else None,
            "set": dict(option.set),
            "timeline": list(self._timeline(holding, 0, months)) if can_run else [],
        }

    def _purchase(self, purchase: Purchase) -> Part:
        option = self._offers.options[purchase.name]
        return {
            "year": purchase.year,
            "buy": purchase.name,
            "date": month_after(self._start, YEAR * purchase.year),
            "price": option.price,
            "yearly": option.yearly,
            "without_it": None if purchase.without is None else self._life(purchase.without),
        }

    def _breaks(self, holding: Holding) -> Part:
        life = self._life(holding)
        course, until = self._survey.course(holding), self._outlook.months
        target, (_, missed) = course.ended_by(until), course.bracket(until)
        reaches = course.metric(target.name, missed) if target and missed is not None else None
        bought = self._offers.bought(holding)
        return {"target": life["runs_out_of"], "with": bought, **life, "reaches": reaches}

    def _costs(self, schedule: Schedule | None) -> Part:
        if not schedule:
            return {"cost": None, "cost_low": None, "cost_high": None, "budget": []}
        schedules, cost = self._schedules, self._schedules.cost(schedule)
        drawn = [each.cost for each in self._found.confidence.verdicts.values() if each.cost]
        low, high = (
            (round(end, 2) for end in band(cost, drawn)) if self._found.suffices else (None, None)
        )
        years = zip(schedule, schedules.years, schedules.costs(schedule), strict=True)
        budget = [
            {
                "year": year,
                "date": month_after(self._start, months[0]),
                "holding": self._offers.bought(holding),
                "msu": schedules.software.mean_msu(holding, *months) or None,
                "purchases": round(costs.purchases, 2),
                "yearly": round(costs.yearly, 2),
                "msu_cost": round(costs.msu, 2),
            }
            for year, (holding, months, costs) in enumerate(years)
        ]
        return {"cost": round(cost, 2), "cost_low": low, "cost_high": high, "budget": budget}

    def _runner_up(self) -> Part | None:
        best, other = self._found.schedule, self._found.runner_up
        if not (best and other):
            return None
        cost = self._schedules.cost(other)
        is_tie = cost - self._schedules.cost(best) <= self._schedules.noise(best)
        return {"buy": self._offers.bought(other[-1]), "cost": round(cost, 2), "is_tie": is_tie}

    def _doubt(self, doubt: Doubt) -> Part:
        miss, rival, assumption = doubt.verdict.miss, doubt.verdict.rival, doubt.assumption
        target = miss and self._survey.course(miss.holding, miss.draw).ended_by(miss.month)
        usual = assumption and self._usual(assumption.name, miss.holding if miss else NOTHING)
        return {
            "draws": doubt.draws,
            "misses": target and target.text,
            "with": self._offers.bought(miss.holding) if miss else None,
            "rival": rival and self._offers.bought(rival[-1]),
            "assumption": assumption and assumption.name,
            "taken_as": usual,
            "value": doubt.value,
            "is_enough_alone": doubt.is_enough_alone,
        }

    def _usual(self, name: str, holding: Holding) -> Value | None:
        point = self._outlook.points[holding]
        constant = point.system.constants.get(name.removeprefix("constants."))
        return constant.value if constant else point.params.get(name)

    def _bearable_growth(self) -> Part | None:
        if (pace := self._found.bearable_pace) is None or math.isinf(pace):
            return None
        factors = {"growth_pct": "load_factor", "data_growth_pct": "data_factor"}
        grown = {key: self._outlook.grown(YEAR * pace, name) for key, name in factors.items()}
        return {key: round(100 * (factor - 1), 1) for key, factor in grown.items()}

    def _timeline(self, holding: Holding, start: int, end: int) -> Iterator[Part]:
        course = self._survey.course(holding)
        names = dict.fromkeys([*(target.name for target in self._targets), "saturated"])
        for month in sorted(at for at in course.readings if start <= at <= end):
            yield {"years": _years(month), **{name: course.metric(name, month) for name in names}}

    def _plan_timeline(self) -> list[Part]:
        stages = self._schedules.stages(self._found.schedule) if self._found.schedule else []
        return [point for stage in stages for point in self._timeline(*stage)]

    def _model(self) -> Part:
        today = self._outlook.today
        record = today.system.calibration
        holdings = [NOTHING, *(self._found.schedule or ())]
        courses = {self._offers.name(each): self._survey.course(each) for each in holdings}
        evidence = {
            name: course.metric("evidence", min(course.readings))
            for name, course in courses.items()
        }
        return {
            "version": MODEL_VERSION,
            "system": today.params["system"],
            "today": _described(today.params, self._offers.options),
            "precision_pct": self._outlook.precision_pct,
            "evidence": evidence,
            "calibration": record and record.verdict,
            "checks": [check._asdict() for check in (record.checks if record else ())],
        }

    def _cautions(self) -> Iterator[str]:
        yield from self._outlook.today.input_notes
        for purchase in () if self._outlook.horizon.discount_pct else self._found.purchases:
            without = purchase.without
            if without is not None and self._survey.course(without).holds(
                YEAR * (purchase.year + 1)
            ):
                yield (
                    f"{purchase.name} is bought before it is needed, since that saves charges and "
                    "paying early costs nothing here. Set `discount_pct` to your cost of capital."
                )
        schedule = self._found.schedule if self._found.suffices else None
        for stage in self._schedules.stages(schedule) if schedule else ():
            metrics = self._survey.course(stage.holding).readings[stage.end].metrics or {}
            for target in (each for each in self._targets if each.is_limit):
                value, noise, _ = outcome(target.name, metrics)
                noise = min(noise, abs(value or 0) * self._outlook.precision_pct / 100)
                if value and max(target.shortfall(value + way * noise) for way in (-1, 1)) > 0:
                    yield (
                        f"At the end of year {stage.end // YEAR}, the schedule meets {target.text} "
                        "by less than the simulation's noise. Tighten that target for a margin."
                    )


def _described(params: Mapping[str, Value], options: Mapping[str, Any]) -> dict[str, Value]:
    """The load, the main hardware, and what any option would change."""
    changed = {name for option in options.values() for name in option.set}
    main = ("processor_model", "storage", "disk_rpm", "arrival_per_s", "size_gb", "buffer_pool_gb")
    return {
        name: value
        for name, value in params.items()
        if name in changed or name.rpartition(".")[2] in main
    }


def _years(months: float) -> float | None:
    return None if math.isinf(months) else round(months / YEAR, 3)
