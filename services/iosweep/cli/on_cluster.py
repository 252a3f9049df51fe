"""What the commands that manage sweeps do besides, or instead, when the sweep has a RayJob."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NoReturn

import typer

from iosweep.cli import output
from iosweep.cli.entry import FAILED, INTERRUPTED
from iosweep.cli.namespace import Target, current_release, suggested, using
from iosweep.cli.progress import progress_display
from iosweep.cli.sweep_summary import print_summary
from iosweep.cluster import jobs
from iosweep.cluster.release import Release
from iosweep.cluster.submission import UNFINISHED, is_complete, resubmit, settle
from iosweep.cluster.watching import obstacle_of, watch_start, watch_to_end
from iosweep.store import Store, Sweep, open_store
from iosweep.sweep.stored_question import question_of
from iosweep.tracking import forget_lost_experiment


def report_job(
    release: Release, store: Store, sweep: Sweep, *, wait: bool, as_json: bool
) -> NoReturn:
    """Ends `submit` and `resume`, with their exit status."""
    _end_with(store, _watched(release, store, sweep, wait), as_json)


@contextmanager
def submitting(target: Target | None = None) -> Iterator[tuple[Release, Store]]:
    """For `--submit`, which without a namespace uses that of the kubeconfig's context."""
    with ExitStack() as stack:
        release = current_release() or stack.enter_context(
            using(target or Target(None, None, None))
        )
        yield release, stack.enter_context(open_store())


def answered(
    release: Release,
    store: Store,
    job: Sweep,
    *,
    wait: bool,
    as_json: bool,
    then: Sequence[str] = (),
) -> Sweep:
    """Returns only once the question has its answer. Otherwise it ends the command.

    `then` are the options with which `iosweep answer` writes the files that were asked for.
    """
    output.note(f"{job.label}: submitted to {release}.")
    job = _watched(release, store, job, wait)
    if not (wait and job.state == "done"):
        _end_with(store, job, as_json, then)
    return job


def _watched(release: Release, store: Store, sweep: Sweep, wait: bool) -> Sweep:
    try:
        if not wait:
            return watch_start(release, store, sweep)
        with progress_display() as show:
            return watch_to_end(release, store, sweep, show)
    except KeyboardInterrupt:
        output.note(f"The job goes on. To stop it: {suggested('cancel', sweep.label)}")
        raise typer.Exit(INTERRUPTED) from None


def _end_with(store: Store, sweep: Sweep, as_json: bool, then: Sequence[str] = ()) -> NoReturn:
    if sweep.state == "done" and not is_complete(sweep):
        output.warn(f"MLflow lacks some of it. To fill the gap: {suggested('resume', sweep.label)}")
    with output.unless_unread():
        if as_json or sweep.state not in UNFINISHED:
            print_summary(store, sweep, as_json)
        else:
            output.heading(f"{sweep.label}: {sweep.state}.")
            yields = "answer" if question_of(sweep) else "results"
            steps = [
                ("Progress:", suggested("status", sweep.label)),
                (f"{yields.capitalize()}:", suggested(yields, sweep.label, *then)),
                ("Stop:", suggested("cancel", sweep.label)),
            ]
            output.print_table((), steps)
    raise typer.Exit(FAILED if sweep.state in ("failed", "cancelled") else 0)


def with_job_states(release: Release, store: Store, sweeps: list[Sweep]) -> list[Sweep]:
    """The sweeps, failed where their jobs have given up. Warns of jobs that cannot start."""
    by_sweep = jobs.jobs_by_sweep(release)
    sweeps = [settle(store, sweep, by_sweep.get(sweep.uuid)) for sweep in sweeps]
    for sweep in sweeps:
        if sweep.state not in UNFINISHED or sweep.state == "running" or not sweep.placement:
            continue
        if sweep.uuid not in by_sweep:
            output.warn(f"{sweep.label} has no job. To go on: {suggested('resume', sweep.label)}")
        elif obstacle := obstacle_of(release, sweep.uuid, by_sweep.get(sweep.uuid)):
            output.warn(f"{sweep.label}: {obstacle.message}")
    return sweeps


def resume_as_job(
    release: Release, store: Store, sweep: Sweep, workers: int | None, wait: bool, as_json: bool
) -> NoReturn:
    if is_complete(sweep) and not question_of(sweep):
        sweep = forget_lost_experiment(store, sweep)
    sweep = resubmit(release, store, sweep, workers)
    report_job(release, store, sweep, wait=wait, as_json=as_json)
