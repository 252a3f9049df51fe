"""A Ray for this process alone: on loopback, behind a token, and gone when the process is."""

import os
import secrets
import shutil
import site
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from iosweep.errors import ServiceError

# Ray's sockets lie about 70 characters below the folder, and a socket's path may have 103.
_LONGEST_TEMPORARY_FOLDER = 14
_NOT_FOR_WORKERS = ("IOSWEEP_", "MLFLOW_", "PG", "RAY_ADDRESS", "RAY_AUTH_", "RAY_JOB_")
_LOG_LINES_SHOWN = 3


@cache
def _token() -> str:
    """One for the life of the process, because Ray's threads keep the first that they read."""
    return secrets.token_hex(32)


def private_settings() -> dict[str, str]:
    """The environment of every process of a private Ray, its driver included."""
    return {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system: find and bind 127.0.0.1 only
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": _token(),  # so that no file holds it
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:0",
    }


class PrivateRay:
    """Starts in the background, with a worker for each processor unless told how many."""

    def __init__(self, workers: int | None = None) -> None:
        temporary = tempfile.gettempdir()
        if os.name == "posix" and len(os.fsencode(temporary)) > _LONGEST_TEMPORARY_FOLDER:
            temporary = "/tmp"
        self.folder = Path(tempfile.mkdtemp(prefix="iosweep-", dir=temporary))
        # Without this file in its home, Ray's head asks the cloud's metadata service where it is.
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        self._log = self.folder / "keeper.log"
        arguments = [str(self.folder), *([] if workers is None else [str(workers)])]
        with self._log.open("wb") as log:
            self._keeper = subprocess.Popen(
                [sys.executable, "-m", "iosweep.sweep.ray_keeper", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self.folder,
                env=self._environment(),
                start_new_session=True,  # Ctrl-C is the driver's to answer
            )

    def wait_for_address(self) -> str:
        assert self._keeper.stdout
        if address := self._keeper.stdout.readline().decode().strip():
            return address
        said = self._log.read_text(errors="replace").strip().splitlines()[-_LOG_LINES_SHOWN:]
        raise ServiceError("\n".join(["Ray did not start on this machine.", *said]))

    def check_alive(self) -> None:
        if self._keeper.poll() is not None:
            raise ServiceError("The private Ray was stopped from outside.")

    def stop(self) -> None:
        """Returns when its processes and files are gone."""
        self._keeper.communicate(b"\n")  # closing is not enough if this process has forked
        if self._keeper.returncode:
            self._clear_up_after_keeper()

    def _clear_up_after_keeper(self) -> None:
        """A worker in mid-task outlives the rest of Ray. All are still in the keeper's session."""
        from iosweep.sweep.ray_keeper import kill_session

        kill_session(self._keeper.pid)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _environment(self) -> dict[str, str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_NOT_FOR_WORKERS)
        }
        if paths := inherited.get("PYTHONPATH"):
            absolute = (str(Path(path).absolute()) for path in paths.split(os.pathsep))
            inherited["PYTHONPATH"] = os.pathsep.join(absolute)
        return {
            **inherited,
            **private_settings(),
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder),
            "PYTHONUSERBASE": site.getuserbase(),  # it would follow HOME
            "REPORTER_UPDATE_INTERVAL_MS": "600000",  # statistics for a dashboard that is not there
            "RAY_DASHBOARD_AGENT_CHECK_PARENT_INTERVAL_S": "5",
            "OPENBLAS_NUM_THREADS": "1",  # or each process starts a spinning thread per processor
        }
