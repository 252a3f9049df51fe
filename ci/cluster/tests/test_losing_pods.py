import pytest
from ci.cluster.installation import ended
from ci.cluster.kubectl import eventually

KILL_DRIVER = """
import os, pathlib
(pid,) = (
    int(process.name) for process in pathlib.Path("/proc").glob("[0-9]*")
    if (process / "cmdline").read_bytes().endswith(b"\\0--as-job\\0")
)
os.kill(pid, 9)
"""


@pytest.mark.parametrize("lost", ["ray-worker", "ray-head", "postgres", "driver"])
def test_nothing_is_lost_with(release, long, lost):
    expected, kubectl = long.expected, release.kubectl
    command = release.start_and_see_running(long.spec, lost, "--wait")

    if lost == "driver":
        kubectl.python(*release.pods("ray-head"), KILL_DRIVER)
    else:
        pod = release.pods(lost)[0]
        kubectl("delete", "pod", pod, "--grace-period=1")
    eventually(lambda: release.pods("postgres"))
    kubectl("wait", "pod", *release.pods("postgres"), "--for=condition=Ready", "--timeout=5m")
    assert release.points_done(lost) < long.points, "the sweep was over too soon"

    release.assert_holds(ended(command).json, expected)
    assert ("starts again" in command.errors) == (lost in ("ray-head", "driver"))
