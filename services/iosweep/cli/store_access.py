"""The one way in which commands reach their store."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from iosweep.store import Store


def command_store(*, create: bool = True) -> "Store":
    """The store that the environment names as the command runs, for a `with` block.

    Without `create`, an SQLite file that does not exist is not made, and has no sweeps.
    """
    from iosweep.store import open_store
    from iosweep.store.urls import configured_url

    url = configured_url()
    absent = url.get_backend_name() == "sqlite" and not Path(url.database or "").exists()
    return open_store(url, read_only=absent and not create)
