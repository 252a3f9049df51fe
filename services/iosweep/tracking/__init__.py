"""MLflow as a projection of the store: an experiment for each sweep, and a run for each point.

Importing this package loads neither MLflow nor SQLAlchemy.
"""

from iosweep.tracking.budget import choose_track, tracking_bytes
from iosweep.tracking.edits import attach, delete_experiment, forget_lost_experiment, tag
from iosweep.tracking.links import experiment_url, run_url, where_tracked
from iosweep.tracking.tracker import Tracker

__all__ = [
    "Tracker",
    "attach",
    "choose_track",
    "delete_experiment",
    "experiment_url",
    "forget_lost_experiment",
    "run_url",
    "tag",
    "tracking_bytes",
    "where_tracked",
]
