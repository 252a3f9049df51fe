"""Finds results by their points' keys. Every stored result serves as the cache."""

from collections.abc import Sequence

from iosweep.store.batch import split_key
from iosweep.store.database import Database
from iosweep_model import METRICS, Value


def look_up(database: Database, keys: Sequence[bytes]) -> dict[bytes, dict[str, Value]]:
    """The metrics of each key that has a result."""
    wanted = {split_key(key): key for key in keys}
    names = ("key_high", "key_low", *METRICS)
    with database.reading() as connection:
        rows = database.backend.one_result_per_key(connection, names, [high for high, _ in wanted])
    return {
        wanted[high, low]: {
            name: value for name, value in zip(METRICS, values, strict=True) if value is not None
        }
        for high, low, *values in rows
        if (high, low) in wanted
    }
