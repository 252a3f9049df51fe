"""In a job's driver: asking KubeRay for as many worker pods as there is work and room for.

The head simulates too, so a job is never waiting for these. That is why jobs cannot deadlock.
"""

import logging
import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager

from iosweep.cluster.api import Namespace
from iosweep.cluster.kubeconfig import own_namespace
from iosweep.cluster.ray_clusters import WANTED_ANNOTATION, RayCluster, ray_clusters
from iosweep.cluster.release import labels_of
from iosweep.cluster.sharing import Claim, Sharing
from iosweep.cluster.why_stuck import is_placed
from iosweep.errors import ServiceError
from iosweep.formatting import counted
from iosweep.sweep.demand import DEMAND, Demand
from iosweep.sweep.ray_connection import joined

_TURN_S = 3.0
# About what a pod takes to start. A search's demand falls to nothing between its rounds.
_TURNS_REMEMBERED = 7
_STUCK_AFTER_S = 10.0
# A head may need more than the workers that were given back for it, whose room then lies idle.
_HEAD_FITS_WITHIN_S = 60.0
_ASK_AGAIN_S = 15.0

_logger = logging.getLogger(__name__)


@contextmanager
def scaled_workers(uuid: str) -> Iterator[None]:
    """Inside, the workers of this sweep's job follow its demand. Not in a job, it does nothing."""
    if os.environ.get("IOSWEEP_JOB_SWEEP") != uuid:
        yield
        return
    release = os.environ["IOSWEEP_OWN_RELEASE"]
    scaler = Scaler(own_namespace(), labels_of(release), uuid, DEMAND, _busy_pods)
    stopped = threading.Event()
    thread = threading.Thread(target=scaler.run, args=(stopped,), daemon=True)
    with joined(os.environ["RAY_ADDRESS"]):
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join(_TURN_S)


class Scaler:
    def __init__(
        self,
        namespace: Namespace,
        labels: Mapping[str, str],
        uuid: str,
        demand: Demand,
        busy_pods: Callable[[], Collection[str]],
    ) -> None:
        self._namespace, self._labels, self._uuid = namespace, labels, uuid
        self._demand, self._busy_pods = demand, busy_pods
        self._peaks: deque[int] = deque(maxlen=_TURNS_REMEMBERED)
        self._sharing = Sharing()
        self._short_since: dict[str, float] = {}
        self._asked_at = -math.inf
        self._is_watched = False

    def run(self, stopped: threading.Event) -> None:
        has_warned = False
        while not stopped.wait(_TURN_S):
            try:
                self.turn(time.monotonic())
            except ServiceError as error:
                if not has_warned:
                    _logger.warning("The job goes on with the workers that it has. %s", error)
                has_warned = True

    def turn(self, now: float) -> None:
        self._peaks.append(self._demand.take_peak())
        clusters = ray_clusters(self._namespace, self._labels)
        if not (own := clusters.pop(self._uuid, None)):
            return
        group = own.group
        # KubeRay finds a lost head by the submitter's pod, so workers must not take its room.
        self._is_watched |= bool(own.placed("submitter"))
        if group["minReplicas"] == group["maxReplicas"]:
            return

        beyond_head = max(0, max(self._peaks) - 1)
        pods = math.ceil(beyond_head / int(group["rayStartParams"]["num-cpus"]))
        wanted = min(pods, group["maxReplicas"])
        own_claim = Claim(own.placed("worker"), wanted, is_stuck=False)
        share = self._sharing.limit(own_claim, self._claims(clusters.values(), now))
        busy = self._busy_pods()
        names = [pod["metadata"]["name"] for pod in own.pods("worker")]
        count = max(wanted, sum(name in busy for name in names)) if self._is_watched else 0
        self._resize(own, min(count, share or count), wanted, busy, now)

    def _claims(self, others: Collection[RayCluster], now: float) -> list[Claim]:
        short = (each.name for each in others if each.lacks_room)
        self._short_since = {name: self._short_since.get(name, now) for name in short}
        claims = []
        for each in others:
            short_s = now - self._short_since.get(each.name, now)
            may_fit = each.placed("head") or short_s < _HEAD_FITS_WITHIN_S
            if each.placed("submitter") or (each.head_goes_with_workers and may_fit):
                wanted = each.wanted if each.placed("submitter") else each.group["maxReplicas"]
                claims.append(Claim(each.placed("worker"), wanted, short_s >= _STUCK_AFTER_S))
        return claims

    def _resize(
        self, own: RayCluster, count: int, wanted: int, busy: Collection[str], now: float
    ) -> None:
        most_useful_first = sorted(
            own.pods("worker"),
            key=lambda pod: (pod["metadata"]["name"] not in busy, not is_placed(pod)),
        )
        surplus = most_useful_first[count:]
        # After a quota has refused a pod, KubeRay waits ever longer, unless the cluster changes.
        is_due = len(most_useful_first) < count and now - self._asked_at > _ASK_AGAIN_S
        if (count, wanted) == (own.asked, own.wanted) and not is_due:
            return
        if any(map(is_placed, surplus)):
            self._demand.note_giving_back()
        # KubeRay counts a pod that is leaving unless it is named, and would delete one more.
        going = [pod["metadata"]["name"] for pod in (*surplus, *own.leaving_workers)]
        group = own.group | {"replicas": count, "scaleStrategy": {"workersToDelete": going}}
        annotations = {WANTED_ANNOTATION: str(wanted), "iosweep/asked-at": str(int(time.time()))}
        change = {"metadata": {"annotations": annotations}, "spec": {"workerGroupSpecs": [group]}}
        self._namespace.patch_ray_cluster(own.name, change)
        self._asked_at = now
        if count != own.asked:
            why = ", to leave room for other jobs" if count < wanted else ""
            _logger.info("Asking for %s%s.", counted(count, "worker"), why)


def _busy_pods() -> set[str]:
    """Those that are simulating now."""
    import ray
    from ray._private.state import available_resources_per_node

    try:
        free, nodes = available_resources_per_node(), ray.nodes()  # type: ignore[no-untyped-call]
    except (ray.exceptions.RayError, OSError) as error:
        raise ServiceError(f"Ray does not say which workers are busy: {error}") from None
    return {
        node["NodeManagerHostname"]
        for node in nodes
        if node["Alive"]
        and free.get(node["NodeID"], {}).get("CPU", 0) < node["Resources"].get("CPU", 0)
    }
