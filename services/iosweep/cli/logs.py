"""`iosweep logs`: what a sweep's drivers said, and its failed points."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from iosweep.cli import output
from iosweep.cli.arguments import Json, SweepName
from iosweep.cli.namespace import current_release

if TYPE_CHECKING:
    from iosweep.store import LogLine, Store, Sweep

_POLL_S = 1.0
_FAILURES_SHOWN = 1000


def command(
    reference: SweepName,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Keep printing until the sweep stops.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show what happened to a sweep, and the errors of its failed points."""
    from iosweep.cli.store_access import command_store
    from iosweep.cli.sweep_summary import settings

    with command_store(create=False) as store:
        sweep = store.find(reference)
        lines = []
        for line in _lines(store, sweep, follow):
            lines.append({"at": line.at, "level": line.level, "message": line.message})
            if not as_json:
                text = f"{line.at.astimezone():%Y-%m-%d %H:%M:%S}  {line.level:7}  {line.message}"
                print(output.printable(text), flush=True)
        sweep = store.refresh(sweep)
        failures = store.failures(sweep, _FAILURES_SHOWN)
    if as_json:
        failed = [{"point": f.index, "params": f.params, "error": f.error} for f in failures]
        output.print_json({**sweep.summary(), "lines": lines, "failures": failed})
    elif failures:
        print()
        rows = [(str(f.index), settings(sweep.axes, f.params), f.error) for f in failures]
        output.print_table(("point", "parameters", "error"), rows, wrap_last=True)
    elif not lines:
        output.note(f"{sweep.label} is {sweep.state}, and has logged nothing yet.")
    if sweep.failed > len(failures):
        output.note(f"These are the first {len(failures):,} of {sweep.failed:,} failed points.")


def _lines(store: "Store", sweep: "Sweep", follow: bool) -> Iterator["LogLine"]:
    seen = 0
    while True:
        is_live = follow and _state(store, sweep) in ("queued", "running")
        for line in store.logs(sweep, after=seen):
            seen = line.id
            yield line
        if not is_live:
            return
        time.sleep(_POLL_S)


def _state(store: "Store", sweep: "Sweep") -> str:
    if release := current_release():
        from iosweep.cluster.jobs import jobs_by_sweep
        from iosweep.cluster.submission import settle

        job = jobs_by_sweep(release).get(sweep.uuid)
        return settle(store, store.refresh(sweep), job).state
    return store.refresh(sweep).state
