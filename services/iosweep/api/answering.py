"""`iosweep.sensitivity`, `iosweep.breakeven` and `iosweep.optimize`.

Each takes a spec as `run` does, with `set` to replace its parameters, and the options of its
command. It keeps its points as a sweep, and its answer with them.
"""

import logging
import os
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from iosweep.analysis.answer_tables import answer_tables
from iosweep.analysis.filters import parse_where
from iosweep.answers import sensitivity as variance_shares
from iosweep.answers.breakeven import Breakeven, Question
from iosweep.answers.goals_and_targets import Aims
from iosweep.answers.optimize import optimize as search
from iosweep.answers.rounds import Bench
from iosweep.answers.seed_results import measure_named
from iosweep.api.arguments import (
    Loaded,
    Progress,
    Settings,
    SpecSource,
    Texts,
    check_count,
    quietly,
    several,
    spec_of,
    sweep_of,
)
from iosweep.api.missing_points import warn_of_gaps
from iosweep.api.shown_answer import Shown
from iosweep.api.store_access import named_store
from iosweep.figures.answers import breakeven_figure, optimize_figure, sensitivity_figure
from iosweep.figures.plan import plan_figures, pools_figure
from iosweep.figures.style import Figure
from iosweep.formatting import counted
from iosweep.spec import load_spec
from iosweep.spec.shipped import shipped_path
from iosweep.store import Store, Sweep, SweepNotFoundError, Track
from iosweep.store.answers import save_answer
from iosweep.sweep.stopping import stopping_on_signals
from iosweep.sweep.workers import Workers
from iosweep_model import InputError

_FIGURES: dict[str, Callable[[Mapping[str, Any]], Iterable[Figure | None]]] = {
    "sensitivity": lambda document: [sensitivity_figure(document)],
    "breakeven": lambda document: [breakeven_figure(document)],
    "optimize": lambda document: [optimize_figure(document)],
    "plan": plan_figures,
    "pools": lambda document: [pools_figure(document)],
}

_logger = logging.getLogger(__name__)


class Answer(Shown):
    """`sweep` holds the points that it rests on. `results` takes the answer itself, too."""

    def __init__(self, sweep: Sweep, document: Mapping[str, Any]) -> None:
        sentences = [*document["summary"], *document["cautions"]]
        figures = _FIGURES[document["kind"]]
        super().__init__(document, sentences, answer_tables(document), lambda: figures(document))
        self.sweep, self.uuid = sweep, sweep.uuid


def sensitivity(
    spec: SpecSource | Sweep = None,
    *,
    metric: str,
    where: Texts = (),
    samples: int | None = None,
    set: Settings = None,
    name: str | None = None,
    cache: bool = True,
    track: Track | None = None,
    workers: int | None = None,
    progress: Progress = quietly,
) -> Answer:
    """Find each axis's share of the variance of a metric, in a spec or in a finished grid."""
    check_count("samples", samples, 16, 16384)
    metric, conditions = measure_named(metric), parse_where(several(where))
    with named_store() as store:
        if sweep := _finished_grid(store, spec, is_new=bool(samples or set or not cache)):
            words = command_words("sensitivity", sweep.label, None, metric=metric, where=where)
            found = variance_shares.of_sweep(store, sweep, metric, conditions)
            return _kept(store, words, sweep, found)
    assert not isinstance(spec, Sweep)
    loaded = spec_of(spec, set)
    if conditions:
        raise InputError("--where is for a finished sweep. Narrow a spec with NAME=V1,V2.")
    return Running(name, cache, track, workers, progress).answer(
        partial(variance_shares.of_spec, spec=loaded, metric=metric, samples=samples),
        command_words("sensitivity", spec, set, metric=metric, samples=samples),
    )


def breakeven(
    spec: SpecSource = None,
    *,
    axis: str,
    between: str,
    metric: str,
    set: Settings = None,
    name: str | None = None,
    cache: bool = True,
    track: Track | None = None,
    workers: int | None = None,
    progress: Progress = quietly,
) -> Answer:
    """Find the values of `axis` at which two options cross, as `between="disk_rpm=15k,ssd"`."""
    question = Question.parse(axis, between, metric)
    return Running(name, cache, track, workers, progress).answer(
        Breakeven(spec_of(spec, set), question).answer,
        command_words("breakeven", spec, set, axis=axis, between=between, metric=metric),
    )


def optimize(
    spec: SpecSource = None,
    *,
    minimize: Texts = (),
    maximize: Texts = (),
    require: Texts = (),
    evaluations: int | None = None,
    set: Settings = None,
    name: str | None = None,
    cache: bool = True,
    track: Track | None = None,
    workers: int | None = None,
    progress: Progress = quietly,
) -> Answer:
    """Find the best configuration that meets the targets. If none does, `best` is empty."""
    check_count("evaluations", evaluations, 0, 100_000)
    asked = {"minimize": several(minimize), "maximize": several(maximize)}
    asked["require"] = several(require)
    aims, loaded = Aims.parse(**asked), spec_of(spec, set)
    return Running(name, cache, track, workers, progress).answer(
        partial(search, spec=loaded, aims=aims, budget=evaluations),
        command_words("optimize", spec, set, **asked, evaluations=evaluations),
    )


@dataclass(frozen=True)
class Running:
    name: str | None
    cache: bool
    track: Track | None
    workers: int | None
    progress: Progress

    def answer(
        self, find: Callable[[Bench], tuple[Sweep, Mapping[str, Any]]], words: Sequence[str]
    ) -> Answer:
        name = None if self.name is None else load_spec(name=self.name).name
        with named_store() as store:
            with stopping_on_signals(), Workers(self.workers) as pool:
                save = partial(_saved, store, words)
                bench = Bench(store, pool, self.progress, self.cache, self.track, name, save)
                sweep, found = find(bench)
            return _kept(store, words, sweep, found)


def spec_words(spec: SpecSource, settings: Settings) -> list[str]:
    """As a command line has them. A dict stands there as its name."""
    if isinstance(spec, Loaded):
        return list(spec.words)
    source = f"{spec.get('name', 'spec')}.yaml" if isinstance(spec, Mapping) else spec
    words = [os.fspath(source)] if source else []
    for name, value in (settings or {}).items():
        is_list = isinstance(value, list | tuple | range)
        words.append(f"{name}={','.join(map(str, value)) if is_list else value}")  # type: ignore[call-overload]
    return words


def command_words(kind: str, spec: SpecSource, settings: Settings, **options: object) -> list[str]:
    """The command line that asks the same question."""
    words = [kind, *spec_words(spec, settings)]
    for flag, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            words += [] if value is None else [f"--{flag}", str(value)]
    return words


def _kept(store: Store, words: Sequence[str], sweep: Sweep, found: Mapping[str, Any]) -> Answer:
    document = _saved(store, words, sweep, found)
    warn_of_gaps(store, sweep)
    return Answer(sweep, document)


def _saved(
    store: Store, words: Sequence[str], sweep: Sweep, found: Mapping[str, Any]
) -> dict[str, Any]:
    document = {
        "kind": words[0],
        "command": shlex.join(["iosweep", *words]),
        "sweep": sweep.label,
        "evaluations": sweep.done + sweep.failed,
        **found,
    }
    if sweep.failed:
        failed = f"{counted(sweep.failed, 'point')} failed, and the answer does without."
        document["cautions"] = [*document["cautions"], failed]
    save_answer(store, sweep, document)
    return document


def _finished_grid(store: Store, source: SpecSource | Sweep, *, is_new: bool) -> Sweep | None:
    """A file comes first. A shipped experiment comes after a finished grid of the same name."""
    reference = source.uuid if isinstance(source, Sweep) else source
    if not isinstance(reference, str) or os.path.isfile(os.path.expanduser(reference)):  # noqa: PTH111, PTH113
        return None
    is_shipped = shipped_path(reference) is not None
    try:
        sweep = sweep_of(store, reference)
    except SweepNotFoundError as error:
        if is_shipped or any(mark in reference for mark in "./\\"):
            return None
        raise InputError(f"{error} Nor is it a spec's file, or a shipped experiment.") from None
    if is_shipped and (is_new or variance_shares.why_not_a_grid(sweep)):
        return None
    if is_new:
        raise InputError(
            f"{sweep.label} is a sweep, so NAME=VALUE, --samples and --no-cache do not apply. "
            "Choose a part of it with --where, or give its spec."
        )
    if is_shipped:
        _logger.info("Using the sweep %s.", sweep.label)
    return sweep
