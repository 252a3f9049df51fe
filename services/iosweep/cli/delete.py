"""`iosweep delete`: remove a sweep from the store and from MLflow."""

import sys
from typing import Annotated

import typer

from iosweep.cli import output
from iosweep.cli.arguments import Json, SweepName
from iosweep.cli.namespace import current_release
from iosweep.cli.store_access import command_store
from iosweep.errors import ServiceError
from iosweep.formatting import counted


def command(
    reference: SweepName,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask, on a terminal.")] = False,
    keep_mlflow: Annotated[
        bool, typer.Option("--keep-mlflow", help="Leave its MLflow experiment alone.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Delete a sweep, with its results and its MLflow experiment."""
    from iosweep.store.lifecycle import refuse_if_running
    from iosweep.tracking import delete_experiment

    with command_store(create=False) as store:
        sweep = store.find(reference)
        refuse_if_running(sweep)
        what = output.printable(f"{sweep.label} and its {counted(sweep.done, 'result')}")
        if not yes and sys.stdin.isatty():
            typer.confirm(f"Delete {what}?", abort=True, err=True)
        if release := current_release():
            from iosweep.cluster.jobs import remove

            remove(release, sweep.uuid)
        # MLflow goes first: once the store has forgotten the sweep, nothing could find it there.
        if not keep_mlflow:
            try:
                delete_experiment(store, sweep)
            except ServiceError as error:
                raise ServiceError(
                    f"{error} {sweep.label} is still in the store; --keep-mlflow deletes it "
                    "from there alone."
                ) from None
        store.delete(sweep)
    if as_json:
        output.print_json({"sweep": sweep.label, "uuid": sweep.uuid, "deleted": True})
    else:
        print(f"Deleted {what}.")
