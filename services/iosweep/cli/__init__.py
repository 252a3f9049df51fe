"""The command line: one module for each command, listed in `commands.py`."""

from iosweep.cli.entry import main

__all__ = ["main"]
