import json
import os
import re
import subprocess

import pytest
from ci.cluster.installation import ended
from ci.cluster.kubectl import eventually
from ci.fixtures.chart import CHART

MANUAL = CHART.parents[1] / "docs/kubernetes.md"


@pytest.fixture(scope="module")
def kept(installed, short):
    return installed.iosweep("submit", short.spec, "--name=kept", "--workers=1", "--wait")


def passwords(release):
    return release.kubectl("get", "secret", "iosweep-passwords", "--output=jsonpath={.data}")


def assert_kept(release, sweep, short):
    release.assert_holds(release.iosweep("status", sweep["uuid"]), short.expected)
    (own,) = release.mlflow_runs(sweep["uuid"], "sweep")
    spec = release.ask("mlflow", f"/get-artifact?run_id={own['info']['run_id']}&path=spec.yaml")
    assert "disk_rpm" in spec


def follow_manual(release, heading, folder):
    """Runs the first block of commands under this heading."""
    script = re.search(rf"^### {heading}\n.*?```sh\n(.*?)```", MANUAL.read_text(), re.M | re.S)[1]
    kubectl = release.kubectl
    settings = {"KUBECONFIG": str(kubectl.kubeconfig), "IOSWEEP_NAMESPACE": kubectl.namespace}
    subprocess.run(["bash", "-ec", script], cwd=folder, env=os.environ | settings, check=True)


def test_an_upgrade_in_the_middle_of_a_sweep(release, kept, short, long):
    expected, before, server = long.expected, passwords(release), release.pods("mlflow")
    command = release.start_and_see_running(long.spec, "upgraded", "--wait")
    release.install(wait=False, mlflow={"resources": {"limits": {"memory": "3Gi"}}})
    assert release.points_done("upgraded") < long.points, "the sweep was over too soon"
    sweep = ended(command).json
    release.kubectl("rollout", "status", "deployment/iosweep-mlflow")

    assert release.pods("mlflow") != server
    assert passwords(release) == before
    release.assert_holds(sweep, expected)
    assert_kept(release, kept, short)


def test_uninstalling_and_installing_again(release, kept, short):
    before = passwords(release)
    release.helm("uninstall", "--wait", "--cascade=foreground")
    eventually(lambda: not release.pods("postgres"))
    release.install()

    assert passwords(release) == before
    assert_kept(release, kept, short)


def test_the_manuals_backup_restores_into_a_new_installation(release, kept, short, tmp_path):
    follow_manual(release, "Back up", tmp_path)
    release.helm("uninstall", "--wait", "--cascade=foreground")
    follow_manual(release, "Remove everything", tmp_path)
    release.install()
    assert release.iosweep("list") == []

    follow_manual(release, "Restore", tmp_path)
    assert_kept(release, kept, short)


def test_changing_the_passwords(release, kept, short):
    kubectl, new = release.kubectl, {"password": "another", "reader-password": "and another"}
    kubectl("patch", "secret", "iosweep-passwords", "--patch", json.dumps({"stringData": new}))
    for verb in ("restart", "status"):
        kubectl("rollout", verb, "statefulsets,deployments", "--selector", release.selector)

    assert_kept(release, kept, short)
    assert kept["uuid"] in release.ask("dashboard", "/sweeps.csv")
