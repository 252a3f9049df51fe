import itertools
import math
import os
import time
from functools import cached_property

import pytest
import yaml
from ci.cluster.installation import IMAGE, Installation, ended
from ci.cluster.kubectl import Kubectl
from ci.fixtures.sweeps import Command

import iosweep

LONG_CPU_S = 30
FIVE_AXES = {
    "disk_rpm": ["15k", "ssd"],
    "skip_distance": [2, 32],
    "sampling_pct": [5, 50],
    "buffer_pool_gb": [4, 64],
    "processor_speed": ["zec12", "z14"],
}


class FiveAxes:
    """A spec's file, and what that sweep gives on this machine."""

    def __init__(self, folder, seeds):
        self.spec, self.points = folder / "five-axes.yaml", 32 * seeds
        self.spec.write_text(yaml.safe_dump({"name": "local", "sweep": FIVE_AXES, "seeds": seeds}))

    @cached_property
    def expected(self):
        home = {"IOSWEEP_HOME": str(self.spec.parent)}
        for arguments in (["run", self.spec, "--track=summary"], ["results", "local"]):
            command = ended(Command([*arguments, "--json"], (), home))
            rows = command.json
            command.close()
        assert len(rows) == self.points
        return [{name: row[name] for name in row if name != "mlflow_run_id"} for row in rows]


@pytest.fixture(scope="session")
def short(tmp_path_factory):
    return FiveAxes(tmp_path_factory.mktemp("short"), seeds=2)


@pytest.fixture(scope="session")
def long(tmp_path_factory):
    """Lasts long enough for something to happen in the middle of it."""
    began = time.process_time()
    for values in itertools.product(*FIVE_AXES.values()):
        iosweep.evaluate(**dict(zip(FIVE_AXES, values, strict=True)))
    seeds = math.ceil(LONG_CPU_S / (time.process_time() - began))
    return FiveAxes(tmp_path_factory.mktemp("long"), seeds)


@pytest.fixture(scope="session")
def kubectl(tmp_path_factory):
    kubectl = Kubectl(tmp_path_factory.mktemp("kubeconfigs"))
    yield kubectl
    kubectl("delete", "namespace", kubectl.namespace, "--wait=false")


@pytest.fixture(scope="session")
def engineer(kubectl):
    return kubectl.kubeconfig_of_new_account("engineer")


@pytest.fixture(scope="session")
def installed(kubectl, engineer):
    installation = Installation(kubectl, engineer)
    installation.install()
    kubectl.run_pod("notebook", IMAGE, 1000, command=["sleep", "infinity"])
    return installation


@pytest.fixture
def release(installed):
    yield installed
    installed.stop_commands()
    installed.kubectl("delete", "rayjobs", "--all", "--wait=false")


@pytest.fixture
def our_cluster():
    if not os.environ.get("TEST_CLUSTER_IS_OURS"):
        pytest.skip("needs the test cluster, whose operator and network are known")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and (kubectl := item.funcargs.get("kubectl")):
        report.sections.append(("The cluster", kubectl.diagnosis()))
    return report
