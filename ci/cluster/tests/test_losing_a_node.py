import subprocess
from pathlib import Path

import pytest
from ci.cluster.installation import ended
from ci.cluster.kubectl import eventually

SECOND_NODE = Path(__file__).parents[1] / "node/second-node.sh"
# A worker is idle for a moment between batches, and a node that is lost then takes none with it.
HOLD_A_BATCH = """
import psutil
for process in psutil.process_iter(["cmdline"]):
    if "".join(process.info["cmdline"] or ()).startswith("ray::run_batch"):
        process.suspend()
        print("held")
"""


@pytest.fixture
def nodes(our_cluster, release):
    """The names of the first node and of a second, which is there for one test."""
    (first,) = release.kubectl.names("nodes")
    subprocess.run([SECOND_NODE, "up"], check=True)
    yield first, f"{first}-second"
    lose_second_node()
    release.kubectl("uncordon", first)
    release.kubectl("delete", "node", f"{first}-second", "--ignore-not-found")


def lose_second_node():
    subprocess.run([SECOND_NODE, "fail"], check=True)


def test_a_sweep_on_two_nodes_survives_one_that_falls_silent(release, nodes, room, long):
    expected = long.expected
    room(1, head={"nodeSelector": {"kubernetes.io/hostname": nodes[0]}})
    command = release.start_and_see_running(long.spec, "two nodes", "--wait", workers=2)
    workers = {pod["spec"]["nodeName"]: pod["metadata"]["name"] for pod in release.ready_workers()}
    assert workers.keys() == set(nodes)
    eventually(lambda: all(map(release.has_simulated, workers.values())))
    eventually(lambda: release.kubectl.python(workers[nodes[1]], HOLD_A_BATCH))

    lose_second_node()
    assert release.points_done("two nodes") < long.points, "the sweep was over too soon"

    release.assert_holds(ended(command).json, expected)
    assert "starts again" not in command.errors
    assert "will run again" in ended(release.start("logs", "two nodes")).output


def test_a_sweep_survives_the_removal_of_its_heads_node(release, nodes, long):
    expected, kubectl = long.expected, release.kubectl
    kubectl("cordon", nodes[0])
    command = release.start_and_see_running(long.spec, "node lost", "--wait")
    kubectl("uncordon", nodes[0])

    lose_second_node()
    kubectl("delete", "node", nodes[1])  # as a cloud does when a machine is gone

    release.assert_holds(ended(command).json, expected)
    assert "starts again" in command.errors
