"""`iosweep list`: the sweeps in the store."""

from iosweep.cli import output
from iosweep.cli.arguments import Json
from iosweep.cli.namespace import current_release
from iosweep.cli.store_access import command_store


def command(as_json: Json = False) -> None:
    """List the sweeps, newest first."""
    with command_store(create=False) as store:
        sweeps = store.sweeps()
        if release := current_release():
            from iosweep.cli.on_cluster import with_job_states

            sweeps = with_job_states(release, store, sweeps)
    if as_json:
        output.print_json([sweep.summary() for sweep in sweeps])
    elif sweeps:
        rows = (
            [
                sweep.label,
                sweep.state,
                *(f"{n:,}" for n in (sweep.points, sweep.done, sweep.failed, sweep.skipped)),
                f"{sweep.created_at.astimezone():%Y-%m-%d %H:%M}",
                ", ".join(sweep.axes),
            ]
            for sweep in sweeps
        )
        headers = ["sweep", "state", "points", "done", "failed", "skipped", "created", "axes"]
        output.print_table(headers, rows, wrap_last=True)
    else:
        output.note(f"There are no sweeps in {store.location} yet. Try `iosweep run quickstart`.")
