"""The one way in which commands reach their store."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from iosweep.store import Store

SweepReference = Annotated[
    str,
    typer.Argument(metavar="SWEEP", help="A UUID, a label, or a name for its latest sweep."),
]


def command_store() -> "Store":
    """The store that the environment names as the command runs, for a `with` block."""
    from iosweep.store import open_store

    return open_store()
