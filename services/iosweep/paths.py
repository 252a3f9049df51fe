"""Where iosweep keeps its files on this machine."""

import os
from pathlib import Path

from platformdirs import user_data_path

from iosweep_model import InputError


def home() -> Path:
    """`IOSWEEP_HOME`, or else the user's data folder: absolute, and made if it is missing."""
    named = os.environ.get("IOSWEEP_HOME", "").strip()
    folder = Path(named).expanduser() if named else user_data_path("iosweep", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(
            f"Cannot keep data in {folder}: {cause}. Set IOSWEEP_HOME to a folder you can write to."
        ) from error
    return folder.absolute()
