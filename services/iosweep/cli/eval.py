"""`iosweep eval`."""

from typing import Annotated

import typer

from iosweep.cli import output
from iosweep.cli.arguments import Json, assignments
from iosweep.formatting import display
from iosweep_model import METRICS, Resolver, canonical


def command(
    settings: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE]...", help="Parameters; `iosweep params` lists them."),
    ] = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Also say where the time went, and how far to trust it."),
    ] = False,
    as_json: Json = False,
) -> None:
    """Simulate one configuration, with no services."""
    point = Resolver().point(canonical(assignments(settings)))
    result = point.simulate()
    if as_json or not explain:
        for note in result.notes:
            output.warn(note)
    document: dict[str, object] = {
        "params": result.params,
        "metrics": result.metrics,
        "notes": result.notes,
    }
    if not as_json:
        rows = [
            (name, display(name, value), METRICS[name].unit)
            for name, value in result.metrics.items()
        ]
        title = f"{result.params['workload']} on {result.params['system']}"
        output.print_table(("metric", "value", "unit"), rows, title=title)
    if explain:
        from iosweep.cli.explanation import Explanation

        explanation = Explanation(point, result)
        document |= explanation.as_json()
        if not as_json:
            explanation.print()
    if as_json:
        output.print_json(document)
