"""The process that holds a private Ray, and clears it away however the driver ends.

Its arguments are a folder and, optionally, a number of workers. It prints Ray's address, and runs
until its standard input brings a line or closes, as it does when the driver is killed.
"""

import contextlib
import os
import shutil
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

import psutil

# Results pass through and are not kept, and a larger input file overflows to disk.
_OBJECT_STORE_BYTES = 256 * 2**20
_SYSTEM_CONFIG = {"enable_metrics_collection": False, "task_events_report_interval_ms": 0}


def main(folder: Path, workers: int | None) -> None:
    # Ray's processes inherit standard output: only this process may hold the driver's pipe open.
    to_driver = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    ended = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: ended.set())

    def wait_for_driver() -> None:
        os.read(sys.stdin.fileno(), 1)
        ended.set()

    def start() -> None:
        with to_driver:
            try:
                address, _node = _start_ray(folder / "r", workers)
            except Exception:
                traceback.print_exc()  # now, since the driver reads the log once the pipe closes
                return
            print(address, file=to_driver)
        # Linux kills Ray's processes when the thread that started them ends, and so with this one.
        threading.Event().wait()

    for job in (wait_for_driver, start):
        threading.Thread(target=job, daemon=True).start()
    ended.wait()
    kill_session(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)
    kill_session(os.getpid())  # a start that was still under way may have added one
    os._exit(0)


def kill_session(leader: int) -> None:
    """Ends every other process of a session that we began. Orphans are still found in it."""
    while members := [each for each in psutil.process_iter() if _is_living_member(each, leader)]:
        for process in members:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        time.sleep(0.01)


def _is_living_member(process: psutil.Process, leader: int) -> bool:
    try:
        if process.pid in (0, leader):
            return False
        if os.name != "posix":
            return any(parent.pid == leader for parent in process.parents())
        # Orphans are reaped by the init process, in its own time: dead is enough.
        return os.getsid(process.pid) == leader and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, OSError):
        return False


def _start_ray(folder: Path, workers: int | None) -> tuple[str, object]:
    """Ray's address, and the object that keeps it alive."""
    import ray

    options: dict[str, Any] = {
        "num_cpus": workers,
        "num_gpus": 0,
        "include_dashboard": False,
        "object_store_memory": _OBJECT_STORE_BYTES,
        "_system_config": _SYSTEM_CONFIG,
    }
    try:
        return _start_bare_node(folder, options)
    except (ImportError, AttributeError, TypeError):
        context: Any = ray.init(
            address="local", _temp_dir=str(folder), log_to_driver=False, **options
        )
        return context.address_info["gcs_address"], context


def _start_bare_node(folder: Path, options: dict[str, Any]) -> tuple[str, object]:
    """Without the API server, autoscaler and log monitor, which `ray.init` cannot leave out.

    They take two fifths of the start. These classes are private to Ray, hence the fall-back.
    """
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    class BareNode(Node):
        def start_api_server(self, **_: object) -> None:
            pass

    options = {**options, "no_monitor": True, "include_log_monitor": False}
    params = RayParams(temp_dir=str(folder), **options)
    node = BareNode(params, head=True, shutdown_at_exit=False)
    return node.gcs_address, node


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
