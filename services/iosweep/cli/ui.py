"""`iosweep ui`."""

from contextlib import suppress
from typing import Annotated

import typer

from iosweep.cli import output


def command(
    mlflow_port: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=65535,
            metavar="PORT",
            help="The port of the MLflow UI: by default 5000, or the next that is free.",
        ),
    ] = None,
) -> None:
    """Serve the MLflow UI on 127.0.0.1, until Ctrl-C.

    If MLflow already has a server, this prints its address.
    """
    from iosweep.sweep.stopping import stopping_on_signals
    from iosweep.tracking.links import front_url
    from iosweep.tracking.server import web_interface

    with suppress(KeyboardInterrupt), stopping_on_signals():
        output.note("Starting...")
        with web_interface(mlflow_port) as (url, server):
            print(f"MLflow: {front_url(url)}", flush=True)
            _print_latest(url)
            if server:
                output.note("Press Ctrl-C to stop.")
                server.wait()


def _print_latest(base: str) -> None:
    from iosweep.errors import ServiceError
    from iosweep.store import open_store
    from iosweep.tracking import experiment_url

    with suppress(ServiceError), open_store(read_only=True) as store:  # MLflow works without it
        if sweep := next((sweep for sweep in store.sweeps() if sweep.experiment_id), None):
            link = experiment_url(sweep.experiment_id, base)
            print(output.printable(f"Runs of {sweep.label}: {link}"), flush=True)
