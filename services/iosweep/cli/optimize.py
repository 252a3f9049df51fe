"""`iosweep optimize`: the best configuration that meets the targets."""

from typing import Annotated

import typer

from iosweep.cli.answering import AnswerName, bench_for, command_line, deliver
from iosweep.cli.arguments import Json, NoCache, SpecArguments, TrackChoice, WorkerLimit, spec_from
from iosweep.cli.store_access import command_store


def command(
    arguments: SpecArguments = None,
    minimize: Annotated[
        list[str] | None,
        typer.Option("--minimize", metavar="NAME,...", help="cost, a metric or a parameter."),
    ] = None,
    maximize: Annotated[
        list[str] | None,
        typer.Option("--maximize", metavar="NAME,...", help="Several goals give a Pareto front."),
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option("--require", metavar="CONDITION", help="A target, as 'tx_p99_ms<=20'."),
    ] = None,
    evaluations: Annotated[
        int | None,
        typer.Option(
            "--evaluations",
            max=100_000,
            help="The most points to run. By default 5 % of the grid, from 400 to 1,000.",
        ),
    ] = None,
    name: AnswerName = None,
    no_cache: NoCache = False,
    track: TrackChoice = None,
    workers: WorkerLimit = None,
    as_json: Json = False,
) -> None:
    """Find the best configuration that meets the targets, and confirm it on fresh seeds.

    Exits with 1 if none does, saying which target is in the way. For example: iosweep optimize
    studies/what-to-buy --minimize cost --require 'tx_p99_ms<=20'
    """
    from iosweep.answers.aims import Aims
    from iosweep.answers.optimize import optimize

    aims = Aims.parse(minimize or (), maximize or (), require or ())
    spec = spec_from(arguments)
    asked = {"minimize": minimize, "maximize": maximize, "require": require}
    with command_store() as store:
        with bench_for(store, name, no_cache, track, workers) as bench:
            sweep, found = optimize(bench, spec, aims, evaluations)
        words = command_line("optimize", arguments, **asked, evaluations=evaluations)
        deliver(store, sweep, words, found, as_json)
    raise typer.Exit(0 if found["best"] else 1)
