"""`iosweep sensitivity`: which axis matters."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from iosweep.cli import output
from iosweep.cli.answering import AnswerName, MetricName, bench_for, command_line, deliver
from iosweep.cli.arguments import Json, NoCache, TrackChoice, WorkerLimit, spec_from
from iosweep.cli.store_access import command_store
from iosweep_model import InputError

if TYPE_CHECKING:
    from iosweep.store import Store, Sweep


def command(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="SPEC|SWEEP [NAME=V1,V2...]",
            help="A finished grid; or a spec, and parameters that replace the spec's.",
        ),
    ],
    metric: MetricName,
    where: Annotated[
        list[str] | None,
        typer.Option("--where", metavar="CONDITION", help="Only this part of a finished grid."),
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option(
            "--samples",
            min=16,
            max=16384,
            help="Sobol samples of a spec (512). Each is two points, and one more for each axis.",
        ),
    ] = None,
    name: AnswerName = None,
    no_cache: NoCache = False,
    track: TrackChoice = None,
    workers: WorkerLimit = None,
    as_json: Json = False,
) -> None:
    """Find which axis matters: each one's share of the variance of a metric.

    For example: iosweep sensitivity quickstart --metric tx_per_s
    """
    from iosweep.analysis.filters import parse_where
    from iosweep.answers import sensitivity
    from iosweep.answers.readings import measure_named

    metric, conditions = measure_named(metric), parse_where(where or ())
    with command_store() as store:
        sweep = _sweep_named(store, arguments, is_new=samples is not None or no_cache)
        if sweep:
            arguments = [sweep.label]
            found = sensitivity.of_sweep(store, sweep, metric, conditions)
        else:
            spec = spec_from(arguments)
            if conditions:
                raise InputError("--where is for a finished sweep. Narrow a spec with NAME=V1,V2.")
            with bench_for(store, name, no_cache, track, workers) as bench:
                sweep, found = sensitivity.of_spec(bench, spec, metric, samples)
        words = command_line("sensitivity", arguments, metric=metric, where=where, samples=samples)
        deliver(store, sweep, words, found, as_json)


def _sweep_named(store: "Store", arguments: list[str], *, is_new: bool) -> "Sweep | None":
    """A file comes first. A shipped experiment comes after a finished grid of the same name."""
    from iosweep.answers.sensitivity import why_not_a_grid
    from iosweep.spec.shipped import shipped_path
    from iosweep.store import SweepNotFoundError

    reference = arguments[0]
    if os.path.isfile(os.path.expanduser(reference)):  # noqa: PTH111, PTH113
        return None
    is_shipped = shipped_path(reference) is not None
    try:
        sweep = store.find(reference)
    except SweepNotFoundError as error:
        if is_shipped or any(mark in reference for mark in "=./\\"):
            return None
        raise InputError(f"{error} Nor is it a spec's file, or a shipped experiment.") from None
    is_new = is_new or len(arguments) > 1
    if is_shipped and (is_new or why_not_a_grid(sweep)):
        return None
    if is_new:
        raise InputError(
            f"{sweep.label} is a sweep, so NAME=VALUE, --samples and --no-cache do not apply. "
            "Choose a part of it with --where, or give its spec."
        )
    if is_shipped:
        output.note(f"Using the sweep {sweep.label}.")
    return sweep
