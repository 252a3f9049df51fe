"""The best configuration that meets the targets, or the front of those for several goals."""

from collections.abc import Iterator, Sequence
from typing import Any

from iosweep.analysis.columns import INTERVAL, NUMERIC_METRICS
from iosweep.analysis.confidence_interval import half_width
from iosweep.analysis.filters import Condition
from iosweep.analysis.query import ResultQuery
from iosweep.answers.goals_and_targets import KEEPS_UP, Aims
from iosweep.answers.optimizer import Optimizer, default_budget, least_budget
from iosweep.answers.rounds import Bench, Rounds
from iosweep.answers.seed_results import imprecise
from iosweep.answers.space import Space, check_measurable
from iosweep.answers.trials import Candidate, Trials
from iosweep.answers.unmet_targets import explained, obstacles
from iosweep.formatting import counted, display, listed, settings_text
from iosweep.spec import Spec
from iosweep.store import Store, Sweep
from iosweep_model import InputError

_MOST_PLOTTED = 1000
_MOST_TIES_NAMED = 3
_MOST_REJECTED_LISTED = 20


def optimize(
    bench: Bench, spec: Spec, aims: Aims, budget: int | None = None
) -> tuple[Sweep, dict[str, Any]]:
    """`budget` is the most points to evaluate, confirmation included."""
    for name in aims.names:
        check_measurable(spec, name)
    space = Space(spec)
    if not space.factors:
        raise InputError(f"{spec.name} leaves no choice. Give it axes, as disk_rpm=10k,15k,ssd.")
    if budget is not None and budget < least_budget(space):
        raise InputError(
            f"--evaluations: {budget} is too few to search and confirm. "
            f"Give {least_budget(space)} or more."
        )
    budget = budget or default_budget(space)
    with Rounds(bench, spec, "optimize", space.names, budget) as rounds:
        trials = Trials(space, aims, rounds.evaluate, budget)
        optimizer = Optimizer(trials, seed=space.seeds[0])
        winners = optimizer.run()
        if not trials.tried:
            why = space.left_out() or ["Each is excluded, or has no price or no value for a goal."]
            raise InputError(f"No configuration of {spec.name} could be tried. {why[0]}")
        report = _Report(trials, winners, optimizer.is_exhaustive)
        return rounds.keep(
            lambda sweep: report.document([_row(bench.store, sweep, space, at) for at in winners])
        )


def _row(store: Store, sweep: Sweep, space: Space, winner: Candidate) -> dict[str, Any]:
    """As `iosweep results` gives it: with `--mean`, if the spec has several seeds."""
    where = [Condition(n, "=", (value,)) for n, value in space.settings(winner.positions).items()]
    where.append(Condition("seed", "=", tuple(space.seeds)))
    (row,) = ResultQuery(store, sweep, where=where, mean=len(space.seeds) > 1).rows()
    return row


class _Report:
    def __init__(self, trials: Trials, winners: Sequence[Candidate], is_exhaustive: bool) -> None:
        self._trials, self._winners, self._is_exhaustive = trials, winners, is_exhaustive
        self._space, self._aims = trials.space, trials.aims
        self._rejected = [each for each in trials.tried.values() if each.is_rejected]
        self._rejected.sort(key=lambda each: each.losses or ())
        self._unconfirmed = [each for each in trials.front if not each.fresh]
        tied = trials.ties_with(winners[0]) if len(trials.aims.goals) == len(winners) == 1 else []
        tied.sort(key=lambda each: each.cost)
        self._ties = [self._space.settings(each.positions) for each in tied]
        self._obstacles = [] if winners or self._unconfirmed else obstacles(trials)

    def document(self, rows: list[dict[str, Any]]) -> dict[str, Any]:
        trials, aims = self._trials, self._aims
        return {
            "summary": [*self._verdict(), self._effort()],
            "cautions": [*self._cautions(), *self._space.left_out()],
            "goals": [{"name": goal.name, "maximize": goal.maximize} for goal in aims.goals],
            "targets": [target.text for target in aims.targets if target != KEEPS_UP],
            "axes": self._space.names,
            "best": rows,
            "confirmations": [self._confirmation(each) for each in self._winners],
            "ties": self._ties,
            "rejected": [self._confirmation(c) for c in self._rejected[:_MOST_REJECTED_LISTED]],
            "obstacles": self._obstacles,
            "fresh_seeds": trials.fresh_seeds,
            "exhaustive": self._is_exhaustive,
            "configurations": self._space.count,
            "tried": len(trials.tried),
            "plot": self._plot(),
        }

    def _confirmation(self, candidate: Candidate) -> dict[str, Any]:
        """Its settings, and on the fresh seeds the mean of all that was aimed at."""
        assert candidate.fresh
        means: dict[str, Any] = {}
        for name in self._aims.names:
            means[name] = candidate.fresh.value(name)
            if name in NUMERIC_METRICS:
                values = candidate.fresh.each(name)
                means[name + INTERVAL] = values and half_width(values)
        return {"settings": self._space.settings(candidate.positions), "means": means}

    def _verdict(self) -> list[str]:
        if self._obstacles:
            none = "No configuration" if self._is_exhaustive else "Nothing that was tried"
            reasons = explained(self._obstacles, len(self._trials.tried))
            return [f"{none} meets the targets.", *reasons]
        if not self._winners:
            names = " and ".join(goal.name for goal in self._aims.goals)
            return ["No winner was confirmed." if self._unconfirmed else f"None has a {names}."]
        if len(self._aims.goals) > 1:
            names = " and ".join(goal.name for goal in self._aims.goals)
            return [f"The front of {names} has {counted(len(self._winners), 'configuration')}."]
        winner = self._winners[0]
        assert winner.fresh
        values = (f"{name} {display(name, winner.fresh.value(name))}" for name in self._aims.names)
        where = settings_text(self._space.settings(winner.positions))
        said = [
            f"{'Best' if self._is_exhaustive else 'Best found'}: {where}, with {', '.join(values)}."
        ]
        if self._ties:
            named = [settings_text(each) for each in self._ties[:_MOST_TIES_NAMED]]
            if more := len(self._ties) - len(named):
                named.append(f"{more:,} more")
            said.append(f"Within the noise, it ties with {listed(named)}.")
        return said

    def _effort(self) -> str:
        tried = (
            f"Tried {len(self._trials.tried):,} of {counted(self._space.count, 'configuration')}"
        )
        if not self._rejected:
            return f"{tried}."
        return f"{tried}. Fresh seeds ruled out {len(self._rejected):,} that had seemed to win."

    def _cautions(self) -> Iterator[str]:
        for target in self._aims.targets:
            readings = (each.fresh for each in self._winners if each.fresh)
            runs = (reading.each(target.name) for reading in readings if target.is_limit)
            ends = [
                [sum(values) / len(values) + way * half_width(values) for way in (-1, 1)]
                for values in runs
                if values and target.is_simulated
            ]
            if close := sum(max(map(target.shortfall, pair)) > 0 for pair in ends):
                who = "The winner" if len(self._winners) == 1 else f"{close:,} on the front"
                yield f"{who} met {target.text} by less than the noise. Tighten it for a margin."
        yield from imprecise((each.fresh for each in self._winners if each.fresh), self._aims.names)
        if self._unconfirmed:
            more = counted(len(self._unconfirmed), "more configuration")
            yield f"{more} may be among the best. Raise --evaluations to confirm them."
        if any(each.reading.value("evidence") == "extrapolated" for each in self._winners):
            yield "No published measurement is near this. It is the model's estimate."

    def _plot(self) -> dict[str, Any]:
        """Some of all that was tried, by the first two amounts that were aimed at."""
        amounts = [goal.name for goal in self._aims.goals]
        amounts += [target.name for target in self._aims.targets if target.is_limit]
        names = list(dict.fromkeys(amounts))[:2]
        tried = list(self._trials.tried.values())
        points = [
            [*(each.reading.value(name) for name in names), each.is_feasible]
            for each in tried[:: -(-len(tried) // _MOST_PLOTTED)]
        ]
        return {"names": names, "points": points}
