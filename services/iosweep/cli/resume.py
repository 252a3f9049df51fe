"""`iosweep resume`: the rest of a sweep that stopped."""

from typing import Annotated

import typer

from iosweep.cli import output
from iosweep.cli.arguments import Json, SweepName, WorkerLimit
from iosweep.cli.namespace import current_release
from iosweep.formatting import counted
from iosweep_model import InputError


def command(
    reference: SweepName,
    workers: WorkerLimit = None,
    wait: Annotated[
        bool,
        typer.Option("--wait/--no-wait", help="On a cluster: return when the new job has ended."),
    ] = True,
    track_only: Annotated[
        bool,
        typer.Option(
            "--track-only", help="Only fill MLflow, from here. Any version of the model can do so."
        ),
    ] = False,
    as_json: Json = False,
    as_job: Annotated[bool, typer.Option("--as-job", hidden=True)] = False,
) -> None:
    """Go on with a sweep: run its missing and failed points, and fill any gap in MLflow."""
    from iosweep.cli.driving import drive_and_report
    from iosweep.cli.store_access import command_store
    from iosweep.cli.sweep_summary import print_summary
    from iosweep.sweep.workers import Workers

    pool = Workers(workers)
    with command_store(create=False) as store:
        sweep = store.find(reference)
        if (release := current_release()) and not track_only:
            from iosweep.cli.on_cluster import resume_as_job

            resume_as_job(release, store, sweep, workers, wait, as_json)
        # A cluster retries a job that exits with an error, so a job does so only if that can help.
        if as_job and (sweep.state == "cancelled" or sweep.cancel_requested):
            print_summary(store, store.request_cancel(sweep), as_json)
            return
        output.note(f"{sweep.label}: {sweep.left:,} of {counted(sweep.points, 'point')} left.")
        try:
            ending = drive_and_report(store, sweep, pool, as_json, track_only=track_only)
        except InputError as refusal:
            if not as_job:
                raise
            print_summary(store, store.abandon(sweep, str(refusal)), as_json)
            return
    state = ending.sweep.state
    succeeded = (ending.tracked or state != "done") if as_job else state == "done"
    if track_only:
        succeeded = ending.tracked
    raise typer.Exit(0 if succeeded else 1)
