import json
import os
import subprocess
from pathlib import Path

import pytest
from ci.cluster.installation import ended
from ci.cluster.kubectl import eventually

KUEUE = Path(__file__).parents[1] / "node/kueue.sh"
QUOTAS = [{"name": "cpu", "nominalQuota": 1}, {"name": "memory", "nominalQuota": "8Gi"}]
GROUP = {"coveredResources": ["cpu", "memory"], "flavors": [{"name": "team", "resources": QUOTAS}]}
QUEUES = {
    "ResourceFlavor": {},
    "ClusterQueue": {"namespaceSelector": {}, "resourceGroups": [GROUP], "stopPolicy": "Hold"},
    "LocalQueue": {"clusterQueue": "team"},
}

pytestmark = pytest.mark.skipif(not os.environ.get("KUEUE"), reason="Kueue was not built")


@pytest.fixture
def queued(our_cluster, changed):
    """The release, whose jobs have a priority and go to a queue that admits none yet."""
    kubectl = changed.kubectl
    subprocess.run([KUEUE, "up"], check=True)
    kubectl("create", "priorityclass", "sweeps", "--value=-5")
    for kind, spec in QUEUES.items():
        named = {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": kind, "metadata": {"name": "team"}}
        kubectl("create", "--filename=-", given=json.dumps(named | {"spec": spec}))
    changed.install(ray={"queue": "team", "priorityClassName": "sweeps", "patienceSeconds": 1})
    yield changed
    kubectl("delete", "rayjobs", "--all")
    for kind in reversed(QUEUES):
        kubectl("delete", kind, "team")
    kubectl("delete", "priorityclass", "sweeps")
    subprocess.run([KUEUE, "down"], check=True)


def set_queue(release, stop_policy):
    change = json.dumps({"spec": {"stopPolicy": stop_policy}})
    release.kubectl("patch", "clusterqueue", "team", "--type=merge", "--patch", change)


def test_a_job_waits_for_its_queue_and_outlasts_an_eviction(queued, long):
    expected = long.expected
    command = queued.start("submit", long.spec, "--name=queued", "--no-cache", "--wait", "--json")
    command.wait_until(lambda: "waits for room in the Kueue queue team" in command.errors)
    assert queued.pods("ray-head") == []

    set_queue(queued, "None")
    eventually(lambda: queued.points_done("queued") and len(queued.ready_workers()) == 2)
    head = queued.kubectl.items("pods", queued.selecting("ray-head"))
    assert {pod["spec"]["priority"] for pod in head + queued.ready_workers()} == {-5}

    set_queue(queued, "HoldAndDrain")
    eventually(lambda: not queued.pods("ray-head") + queued.pods("ray-worker"))
    assert queued.points_done("queued") < long.points, "the sweep was over too soon"
    set_queue(queued, "None")

    queued.assert_holds(ended(command).json, expected)
