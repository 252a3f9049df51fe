"""`iosweep regress`: run specs afresh, and compare them with their accepted baselines."""

from pathlib import Path
from typing import Annotated

import typer

from iosweep.cli.arguments import Json, WorkerLimit
from iosweep_model import InputError


def command(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SPEC...]", help="Specs, or folders of them. By default, the shipped set."
        ),
    ] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Make this run the baseline.")] = False,
    reason: Annotated[str, typer.Option("--reason", help="Why it is accepted.")] = "",
    baseline: Annotated[
        Path | None,
        typer.Option(
            "--baseline", metavar="FILE", help="Keep the baselines here, not in the store."
        ),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(
            "--export", metavar="FILE", help="Run nothing: write the store's baselines to a file."
        ),
    ] = None,
    tolerance: Annotated[
        list[str] | None,
        typer.Option(
            "--tolerance",
            metavar="[METRIC=]PCT",
            help="How far every metric, or one, may move. By default, 1 per cent.",
        ),
    ] = None,
    report: Annotated[
        Path | None, typer.Option("--report", metavar="FILE", help="Write the report as Markdown.")
    ] = None,
    junit: Annotated[
        Path | None, typer.Option("--junit", metavar="FILE", help="Write the report as JUnit XML.")
    ] = None,
    webhook: Annotated[
        str | None,
        typer.Option(
            "--webhook",
            metavar="URL",
            envvar="IOSWEEP_WEBHOOK_URL",
            help="Post here, in Slack's format, if there is anything to tell.",
        ),
    ] = None,
    keep: Annotated[
        int,
        typer.Option(
            "--keep", min=1, help="The nights whose sweeps are kept. Baselines always are."
        ),
    ] = 60,
    workers: WorkerLimit = None,
    as_json: Json = False,
) -> None:
    """Run specs afresh, and compare each point with the accepted baseline.

    The verdict is passed, regressed, no baseline or incomplete. Only the first exits with 0, as
    does --accept. For example: iosweep regress --accept, and every night after: iosweep regress
    """
    if reason and not accept:
        raise InputError("--reason says why a run is accepted, so it needs --accept.")
    if export and (accept or baseline or report or junit):
        raise InputError(
            "--export runs nothing, so it takes none of --accept, --baseline, --report and "
            "--junit. To accept a run into a file, use --accept --baseline FILE."
        )

    from iosweep.cli import nightly_run

    if export:
        nightly_run.export_baselines(sources or (), export, as_json)
        return
    outcome = nightly_run.run_night(
        sources or (),
        nightly_run.Options(
            accepted_for=reason if accept else None,
            baseline_file=baseline,
            tolerances=tolerance or (),
            markdown_file=report,
            junit_file=junit,
            webhook=webhook,
            keep=keep,
            workers=workers,
            as_json=as_json,
        ),
    )
    raise typer.Exit(0 if outcome["accepted"] or outcome["verdict"] == "passed" else 1)
