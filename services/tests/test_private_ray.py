"""A sweep's own Ray contacts nothing, shares nothing, and leaves nothing."""

import ipaddress
import json
import re
import shutil
import signal
import stat
import subprocess
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import psutil
import pytest
from ci.fixtures.processes import is_alive, named
from ci.fixtures.sweeps import near_free, wait_until
from ci.fixtures.tracking import point_runs, sweep_run

from iosweep.store import open_store

LONG_POINT = ["workload=random_io", "precision_pct=0", "duration_s=86400"]
LOOPBACK_ONLY = [
    *("unshare", "--map-root-user", "--net"),
    *("sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
]


@pytest.fixture
def marked(monkeypatch):
    """Lists the live processes that this test has started, however they were orphaned."""
    mark = uuid4().hex
    monkeypatch.setenv("STARTED_BY_TEST", mark)
    seen = set()

    def marked():
        # Ray's workers write their titles over their environment, so they are found as children.
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("STARTED_BY_TEST") == mark:
                    seen.update([process, *process.children(recursive=True)])
        return [process for process in seen if is_alive(process)]

    return marked


def ray_folder(processes):
    (keeper,) = named(processes, "ray_keeper")
    return Path(keeper.cwd())


def test_default_settings_reach_nothing_beyond_loopback(start, tmp_path, faults, mlflow_uri):
    if not all(map(shutil.which, ("unshare", "ip", "strace"))):
        pytest.skip("needs strace and Linux's network namespaces")
    if subprocess.run([*LOOPBACK_ONLY, "true"]).returncode:
        pytest.skip("this account may not make a network namespace")
    spec, trace, home = tmp_path / "spec.json", tmp_path / "trace", tmp_path / "user"
    spec.write_text(json.dumps(near_free(20)))
    home.mkdir()
    calls = "trace=connect,bind,sendto,sendmsg,sendmmsg"
    strace = ["strace", "-f", "--seccomp-bpf", "-s0", "-e", calls, "-o", str(trace)]

    faults.hold_after(0)  # a slow first point, so that it moves to Ray by itself
    driver = start(
        "run", spec, "--json", prefix=LOOPBACK_ONLY + strace, HOME=str(home), **faults.environment
    )
    driver.wait_until(lambda: len(faults.held()) > 1)
    faults.release()
    summary = driver.ends_with(0).json

    assert "Running on a private Ray" in driver.errors
    assert len(point_runs(mlflow_uri, summary["uuid"])) == summary["done"] == 20
    addresses = re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace.read_text())
    assert len(addresses) > 10
    for address in set(addresses):
        assert ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback, address
    assert "htons(53)" not in trace.read_text(), "a name was looked up"
    assert not (home / ".ray").exists()


def test_a_killed_driver_leaves_nothing_behind(start, marked, faults, mlflow_uri):
    faults.hold_after(0)
    driver = start("run", "seeds=4", "--workers=1", RAY_ADDRESS="local", **faults.environment)
    driver.wait_until(faults.held)
    processes = marked()
    folder = ray_folder(processes)
    assert faults.held()[0] in [process.pid for process in processes]
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert not list(folder.rglob("auth_token"))

    driver.process.kill()
    wait_until(lambda: not marked())
    assert not folder.exists()


@pytest.mark.parametrize(
    ("number", "address"), [(signal.SIGTERM, "local"), (signal.SIGINT, "")], ids=["ray", "here"]
)
def test_a_signal_stops_a_sweep_inside_the_simulator(
    number, address, start, marked, faults, mlflow_uri
):
    environment = {"RAY_ADDRESS": address, **faults.environment}
    driver = start("run", *LONG_POINT, "--name=long", "--workers=1", "--json", **environment)
    with open_store() as store:
        driver.wait_until(lambda: faults.begun() and store.find("long").experiment_id)
    assert marked()

    driver.process.send_signal(number)
    summary = driver.ends_with(128 + number).json
    assert (summary["state"], summary["done"]) == ("interrupted", 0)
    assert number.name in summary["message"]
    assert not marked()
    assert sweep_run(mlflow_uri, summary["uuid"]).info.status == "KILLED"


def test_the_sweep_stops_clearly_if_its_ray_is_killed(start, marked, faults, mlflow_uri):
    faults.hold_after(0)
    driver = start("run", "seeds=4", "--workers=1", RAY_ADDRESS="local", **faults.environment)
    driver.wait_until(faults.held)
    folder = ray_folder(marked())
    named(marked(), "ray_keeper")[0].kill()

    assert "iosweep resume" in driver.ends_with(1).errors
    wait_until(lambda: not marked())
    assert not folder.exists()
