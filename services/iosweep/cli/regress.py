"""`iosweep regress`: run specs afresh, and compare them with their accepted baselines."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iosweep.cli import output
from iosweep.cli.arguments import Json, WorkerLimit
from iosweep.cli.progress import progress_display
from iosweep.formatting import counted
from iosweep_model import InputError

if TYPE_CHECKING:
    from iosweep.analysis.regression.report import Report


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
    submit: Annotated[
        bool, typer.Option("--submit", help="Run it as a job on Kubernetes, and wait for it.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Run specs afresh, and compare each point with the accepted baseline.

    The verdict is passed, regressed, no baseline, incomplete or failed. Only the first exits with
    0, as does --accept. For example: iosweep regress --accept, and every night: iosweep regress
    """
    if export and (accept or reason or baseline or report or junit or submit):
        raise InputError(
            "--export runs nothing, so it takes none of --accept, --baseline, --report, "
            "--junit and --submit. To accept a run into a file, use --accept --baseline FILE."
        )

    from iosweep.api.nightly import export_baselines, regress

    if export:
        names = export_baselines(sources or (), export)
        if as_json:
            output.print_json({"file": export, "baselines": names})
        else:
            output.note(f"Wrote {counted(len(names), 'baseline')} to {export}.")
        return
    with _ending_on_signals(), progress_display() as show:
        night = regress(
            sources or (),
            accept=accept,
            reason=reason,
            baseline=baseline,
            tolerance=tolerance or (),
            report=report,
            junit=junit,
            webhook=webhook,
            keep=keep,
            workers=workers,
            submit=submit,
            progress=show,
            on_report=partial(_print, as_json=as_json),
        )
    if night["verdict"] in ("regressed", "no baseline") and not accept:
        output.note("If these results are right, the same command with --accept records them.")
    raise typer.Exit(0 if night["accepted"] or night["verdict"] == "passed" else 1)


@contextmanager
def _ending_on_signals() -> Iterator[None]:
    from iosweep.sweep.stopping import exit_status

    try:
        yield
    except KeyboardInterrupt as interrupt:
        output.note("Interrupted before the night's end.")
        raise typer.Exit(exit_status(interrupt)) from None


def _print(night: "Report", as_json: bool) -> None:
    from iosweep.nightly.markdown import markdown

    with output.unless_unread():
        if as_json:
            output.print_json(night)
        else:
            print(markdown(night), end="")
