"""`iosweep.run`."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from iosweep.api.store_access import named_store
from iosweep.spec import load_spec
from iosweep.store import Sweep, Track
from iosweep.sweep.creation import create_sweep
from iosweep.sweep.driver import drive
from iosweep.sweep.workers import Workers

_logger = logging.getLogger(__name__)


def run(
    spec: str | Path | Mapping[str, Any],
    *,
    name: str | None = None,
    cache: bool = True,
    track: Track | None = None,
    workers: int | None = None,
) -> Sweep:
    """Run a new sweep, as `iosweep run` does, and return it once it is stored and tracked.

    `spec` is a file's path, a shipped experiment's name, or a dict shaped like a spec. Pass the
    sweep to `iosweep.results`. Points that fail raise nothing: check its `state` or `failed`.
    """
    loaded = load_spec(spec, name=name)
    for warning in loaded.warnings:
        _logger.warning("%s", warning)
    with Workers(workers) as pool, named_store() as store:
        sweep = create_sweep(store, loaded, track=track, use_cache=cache)
        sweep = drive(store, sweep, pool).sweep
    if sweep.state == "failed":
        _logger.warning("%s: %s", sweep.label, sweep.message)
    return sweep
