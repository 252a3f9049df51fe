"""What tracking needs of MLflow. `database` and `bulk` do it in SQL, and `client` by the API.

Every call may be repeated after a failure, whether or not it took effect.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from iosweep.store import Sweep
from iosweep.tracking.runs import Run


@dataclass(frozen=True)
class Experiment:
    id: str
    artifact_location: str


class Experiments(Protocol):
    """A sweep's experiment, its own run and that run's files."""

    def find(self, sweep: Sweep) -> Experiment | None:
        """By the sweep's UUID, since people rename experiments, and SQLite reuses their IDs."""

    def create(self, sweep: Sweep, name: str, tags: Mapping[str, str]) -> Experiment | None:
        """None if the name is taken."""

    def restore(self, experiment: Experiment) -> None:
        """Brings it back, with its runs, if someone has deleted it."""

    def save_sweep_run(self, experiment: Experiment, run: Run) -> str:
        """Creates, restores or updates the sweep's own run, and returns its ID."""

    def put_file(self, experiment: Experiment, run_id: str, name: str, content: bytes) -> None: ...

    def delete(self, experiment: Experiment, sweep: Sweep) -> None: ...


class PointWriter(Protocol):
    """Adds runs to one experiment."""

    chunk: int  # how many runs to pass at once

    def write(self, runs: Sequence[Run]) -> dict[int, str]:
        """Adds those that are missing. Returns, by point, each ID that is not the derived one."""

    def settle(self, total: int) -> None:
        """Tidies up after the last of the experiment's `total` runs."""
