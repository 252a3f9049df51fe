"""Addresses in MLflow's web interface."""

import shlex
from typing import TYPE_CHECKING
from urllib.parse import quote

from iosweep.tracking.settings import Server

if TYPE_CHECKING:
    from iosweep.store import Store, Sweep

# Without it, the UI opens with its pages for language models, which have no table of runs.
_MODE = "?workflowType=machine_learning"


def experiment_url(experiment_id: str | None, base: str | None = None) -> str | None:
    """The table of a sweep's runs at `base`, or else at the server that the environment names."""
    return _url(base, experiment_id, "runs") if experiment_id else None


def run_url(experiment_id: str | None, run_id: str | None, base: str | None = None) -> str | None:
    """The page of one run. None if it is not tracked, or no server is known."""
    return _url(base, experiment_id, "runs", run_id) if experiment_id and run_id else None


def where_tracked(store: "Store", sweep: "Sweep") -> str:
    """The address of the sweep in MLflow, or else the command that leads there."""
    sweep = store.refresh(sweep)
    if sweep.experiment_id is None:
        return f"iosweep resume {shlex.quote(sweep.label)}"
    return experiment_url(sweep.experiment_id) or "iosweep ui"


def _url(base: str | None, *steps: str) -> str | None:
    if base is None and (server := Server.named()):
        base = server.url
    path = "/".join(quote(step, safe="") for step in steps)
    return base and f"{base.rstrip('/')}/#/experiments/{path}{_MODE}"
