"""`iosweep eval`."""

from typing import Annotated

import typer

from iosweep.cli import output
from iosweep.cli.arguments import Json, assignments
from iosweep.formatting import display
from iosweep_model import METRICS, evaluate


def command(
    settings: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE]...", help="Parameters; `iosweep params` lists them."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Simulate one configuration, with no services."""
    result = evaluate(**assignments(settings))
    for note in result.notes:
        output.warn(note)
    if as_json:
        output.print_json({"params": result.params, "metrics": result.metrics})
        return
    output.print_table(
        ("metric", "value", "unit"),
        [
            (name, display(name, value), METRICS[name].unit)
            for name, value in result.metrics.items()
        ],
    )
