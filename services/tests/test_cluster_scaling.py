"""Jobs that size their workers, on a stand-in for KubeRay and the scheduler."""

import copy
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iosweep.cluster.ray_clusters import ray_clusters
from iosweep.cluster.scaling import Scaler
from iosweep.cluster.sharing import equal_share
from iosweep.cluster.worker_status import status_of
from iosweep.sweep.demand import Demand

NO_ROOM = {"type": "PodScheduled", "reason": "Unschedulable", "status": "False"}
NO_ROOM["message"] = "0/1 nodes are available: 1 Insufficient cpu."


class Cluster:
    """Has room for so many workers. Heads and submitters take none, and run unless told not to."""

    def __init__(self, room):
        self.room, self.now, self.patches = room, 0, 0
        self.manifests, self.all_pods, self.scalers, self.demands = {}, [], [], {}
        self.busy = set()
        self._numbers = itertools.count()

    def submit(self, job, most, points, *, least=0, cpus=1, head=None, has_room=True):
        group = {"replicas": least, "minReplicas": least, "maxReplicas": most}
        group |= {"rayStartParams": {"num-cpus": str(cpus)}, "template": {"spec": {}}}
        self.manifests[job] = {
            "metadata": {"name": job, "labels": {"iosweep/sweep": job}},
            "spec": {
                "headGroupSpec": {"template": {"spec": head or {}}},
                "workerGroupSpecs": [group],
            },
        }
        self.demands[job] = Demand()
        self.demands[job].set(points)
        if has_room:
            for role in ("head", "submitter"):
                self._add(job, role)["spec"]["nodeName"] = "node"
            self.scalers.append(Scaler(self, {}, job, self.demands[job], lambda: self.busy))

    def pods(self, labels):
        return copy.deepcopy(self.all_pods)

    def ray_clusters(self, labels):
        return copy.deepcopy(list(self.manifests.values()))

    def patch_ray_cluster(self, name, change):
        self.patches += 1
        for part, values in change.items():
            self.manifests[name][part] |= values

    def run(self, seconds):
        for _ in range(seconds // 3):
            self.now += 3
            for scaler in self.scalers:
                scaler.turn(self.now)
                self._reconcile()

    def workers(self, job=None):
        return [pod for pod in self._workers(job) if "nodeName" in pod["spec"]]

    def held(self):
        return [len(self.workers(job)) for job in self.manifests]

    def status(self, job):
        return str(status_of(ray_clusters(self, {})[job]))

    def _workers(self, job):
        return [
            pod
            for pod in self.all_pods
            if pod["metadata"]["labels"]["app.kubernetes.io/component"] == "ray-worker"
            and job in (None, pod["metadata"]["labels"]["iosweep/sweep"])
        ]

    def _add(self, job, role):
        labels = {"iosweep/sweep": job, "app.kubernetes.io/component": f"ray-{role}"}
        metadata = {"name": f"{job}-{next(self._numbers)}", "labels": labels}
        self.all_pods.append({"metadata": metadata, "spec": {}})
        return self.all_pods[-1]

    def _reconcile(self):
        for job, manifest in self.manifests.items():
            (group,) = manifest["spec"]["workerGroupSpecs"]
            named = group.get("scaleStrategy", {}).get("workersToDelete", ())
            self.all_pods = [pod for pod in self.all_pods if pod["metadata"]["name"] not in named]
            assert len(self._workers(job)) <= group["replicas"], "KubeRay would pick one at random"
            for _ in range(group["replicas"] - len(self._workers(job))):
                self._add(job, "worker")["status"] = {"conditions": [NO_ROOM]}
        waiting = [pod for pod in self._workers(None) if "nodeName" not in pod["spec"]]
        for pod in waiting[: self.room - len(self.workers())]:
            pod["spec"]["nodeName"] = "node"
            pod["status"] = {"conditions": [{"type": "Ready", "status": "True"}]}


@pytest.mark.parametrize(
    ("points", "cpus", "workers"), [(1, 1, 0), (2, 1, 1), (10, 8, 2), (10_000, 8, 50)]
)
def test_a_job_asks_for_the_workers_that_it_has_points_for(points, cpus, workers):
    cluster = Cluster(room=100)
    cluster.submit("a", 50, points, cpus=cpus)
    cluster.run(60)
    assert cluster.held() == [workers]
    assert cluster.patches <= 1


def test_a_job_grows_as_room_appears_and_says_why_it_waits():
    cluster = Cluster(room=3)
    cluster.submit("a", 50, 1000)
    cluster.run(30)
    assert cluster.status("a").startswith("3 running of 50 wanted. The pod a-")
    assert cluster.status("a").endswith("1 Insufficient cpu.")
    cluster.room = 60
    cluster.run(3)
    assert cluster.status("a") == "50 running of 50 wanted."


def test_as_its_work_runs_out_a_job_gives_back_idle_workers_alone():
    cluster = Cluster(room=8)
    cluster.submit("a", 8, 1000)
    cluster.run(30)
    cluster.busy = {pod["metadata"]["name"] for pod in cluster.workers()[-2:]}
    cluster.demands["a"].set(2)
    cluster.run(9)
    assert cluster.held() == [8], "a search's next round may be about to begin"
    cluster.run(30)
    assert {pod["metadata"]["name"] for pod in cluster.workers()} == cluster.busy
    cluster.busy = set()
    cluster.demands["a"].set(0)
    cluster.run(30)
    assert cluster.status("a") == "0 running of 0 wanted (at most 8)."


@given(st.integers(1, 20), st.lists(st.integers(1, 12), min_size=2, max_size=4))
def test_jobs_come_to_fair_shares_that_leave_no_room_unused(room, wants):
    cluster = Cluster(room)
    for job, most in enumerate(wants):
        cluster.submit(str(job), most, 1000)
        cluster.run(9)
    cluster.run(60)
    held = cluster.held()
    cluster.run(30)

    assert cluster.held() == held
    assert sum(held) == min(room, sum(wants))
    if room >= len(wants):
        share = equal_share(room, wants)
        assert all(has >= min(share, most) for has, most in zip(held, wants, strict=True))


@pytest.mark.parametrize(("head", "kept"), [({}, 4), ({"nodeSelector": {"pool": "heads"}}, 8)])
def test_room_is_left_for_a_waiting_head_only_while_it_could_use_it(head, kept):
    cluster = Cluster(room=8)
    cluster.submit("a", 8, 1000)
    cluster.run(9)
    cluster.submit("b", 8, 1000, head=head, has_room=False)
    cluster.run(45)
    assert cluster.held() == [kept, 0]
    assert ("other jobs have no room" in cluster.status("a")) == (kept < 8)
    assert cluster.demands["a"].is_giving_back == (kept < 8)
    for _ in range(10):
        cluster.run(30)
        assert cluster.held() == [8, 0], "the head did not fit into what was given back"


def test_a_job_that_kueue_admitted_keeps_its_size():
    cluster = Cluster(room=8)
    cluster.submit("a", 4, 1, least=4)
    cluster.run(60)
    assert (cluster.held(), cluster.patches) == ([4], 0)
