"""Addresses in MLflow's web interface."""

import shlex
from typing import TYPE_CHECKING
from urllib.parse import quote

from iosweep.tracking.settings import Server

if TYPE_CHECKING:
    from iosweep.store import Store, Sweep


def experiment_url(experiment_id: str | None, base: str | None = None) -> str | None:
    """The table of a sweep's runs at `base`, or else at the server that the environment names."""
    if base is None and (server := Server.named()):
        base = server.url
    if base is None or experiment_id is None:
        return None
    return f"{base.rstrip('/')}/#/experiments/{quote(experiment_id, safe='')}/runs"


def run_url(experiment_id: str | None, run_id: str | None, base: str | None = None) -> str | None:
    """The page of one run. None if it is not tracked, or no server is known."""
    runs = experiment_url(experiment_id, base)
    return f"{runs}/{quote(run_id, safe='')}" if runs and run_id else None


def where_tracked(store: "Store", sweep: "Sweep") -> str:
    """The address of the sweep in MLflow, or else the command that leads there."""
    sweep = store.refresh(sweep)
    if sweep.experiment_id is None:
        return f"iosweep resume {shlex.quote(sweep.label)}"
    return experiment_url(sweep.experiment_id) or "iosweep ui"
