"""Evaluating a question's points round by round, and keeping them as one sweep."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from iosweep.answers.space import Settings, sweep_name
from iosweep.errors import ServiceError
from iosweep.spec import Spec
from iosweep.store import Store, Sweep
from iosweep.sweep.creation import extra_values
from iosweep.sweep.driver import OnProgress
from iosweep.sweep.scheduler import RAY_PAYS_FROM_S
from iosweep.sweep.search import Search
from iosweep.sweep.workers import Workers
from iosweep.tracking import choose_track
from iosweep_model import InputError, Value

_POINTS_BETWEEN_REPORTS = 1000


@dataclass(frozen=True)
class Bench:
    """Where and how a question's points are run."""

    store: Store
    workers: Workers
    show: OnProgress = lambda stage, count, total: None
    use_cache: bool = True
    track: str | None = None
    name: str | None = None
    save: Callable[[Sweep, Mapping[str, Any]], object] = lambda sweep, found: None

    def finished(self, sweep: Sweep) -> Sweep:
        """Raises ServiceError for a sweep on which no answer can rest."""
        if sweep.state == "cancelled":
            raise ServiceError(f"{sweep.label} was cancelled, so there is no answer.")
        if sweep.failed and not sweep.done:
            first = self.store.failures(sweep, 1)[0].error
            raise ServiceError(f"Every point of {sweep.label} failed. The first: {first}")
        return sweep


class Rounds:
    """For a `with` block. `kind` is the command, and `expected` about how many points it takes."""

    def __init__(
        self, bench: Bench, spec: Spec, kind: str, names: Iterable[str], expected: int
    ) -> None:
        self._bench, self._expected = bench, expected
        axes = [*names, "seed"]
        self._search = Search(
            bench.store,
            bench.workers,
            spec,
            axes,
            name=bench.name or sweep_name(spec, kind),
            track=choose_track(expected, extra_values(spec), bench.track),
            use_cache=bench.use_cache,
        )
        self._spent_s = 0.0
        bench.show("Searching", 0, expected)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._search.__exit__(kind, error, traceback)

    def evaluate(self, points: Sequence[Settings]) -> list[Mapping[str, Value] | None]:
        results = []
        for first in range(0, len(points), _POINTS_BETWEEN_REPORTS):
            # No one round may be worth starting Ray for, while together they are.
            if self._spent_s > RAY_PAYS_FROM_S and self._bench.workers.limit != 1:
                self._bench.workers.always_ray = True
            started = time.monotonic()
            results += self._search.evaluate(points[first : first + _POINTS_BETWEEN_REPORTS])
            self._spent_s += time.monotonic() - started
            done = len(self._search)
            self._bench.show("Searching", done, max(done, self._expected))
        return results

    def keep(self, conclude: Callable[[Sweep], dict[str, Any]]) -> tuple[Sweep, dict[str, Any]]:
        """The answer is also stored before tracking, so that MLflow's summary can say it."""

        def save(sweep: Sweep) -> None:
            with suppress(InputError):  # raised below, once the sweep is complete
                if sweep.done:
                    self._bench.save(sweep, conclude(sweep))

        sweep = self._bench.finished(self._search.keep(save))
        return sweep, conclude(sweep)
