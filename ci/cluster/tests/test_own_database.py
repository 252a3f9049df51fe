from urllib.parse import quote

import pytest
from ci.cluster.installation import POSTGRES_IMAGE, Installation
from ci.cluster.kubectl import eventually

AWKWARD = "p@ss:/%[x]#?$ y'"
LONGEST_NAME = "1" + "r" * 52
LEAN = {"dashboard": {"enabled": False}, "nightly": {"enabled": False}}


@pytest.fixture
def second(release, engineer):
    """Another release in the same namespace."""
    installation = Installation(release.kubectl, engineer, LONGEST_NAME)
    yield installation
    installation.stop_commands()
    installation.helm("uninstall", "--wait", "--cascade=foreground")


def make_secret(kubectl, name, values):
    literals = (f"--from-literal={key}={value}" for key, value in values.items())
    kubectl("create", "secret", "generic", name, *literals)


def test_passwords_from_an_existing_secret(second, short):
    make_secret(second.kubectl, "ours", {"password": AWKWARD, "reader-password": AWKWARD[::-1]})
    second.install(postgresql={"existingSecret": "ours"}, **LEAN)

    sweep = second.iosweep("submit", short.spec, "--workers=1", "--wait")
    second.assert_holds(sweep, short.expected)


def test_an_external_database(second, short):
    kubectl = second.kubectl
    settings = {"POSTGRES_PASSWORD": AWKWARD, "PGDATA": "/scratch/data"}
    kubectl.run_pod(
        "external",
        POSTGRES_IMAGE,
        999,
        env=[{"name": name, "value": value} for name, value in settings.items()],
        volumeMounts=[{"name": "scratch", "mountPath": "/scratch"}],
        readinessProbe={"exec": {"command": ["pg_isready", "-h", "127.0.0.1"]}, "periodSeconds": 2},
    )
    kubectl("expose", "pod", "external", "--port=6432", "--target-port=5432")
    urls = {}
    for key, database in {"url": "results", "mlflow-url": "tracking"}.items():
        kubectl("exec", "external", "--", "createdb", "--username=postgres", database)
        urls[key] = f"postgresql://postgres:{quote(AWKWARD, safe='')}@external:6432/{database}"
    make_secret(kubectl, "external", urls)
    second.install(externalDatabase={"existingSecret": "external"}, **LEAN)

    sweep = second.iosweep("submit", short.spec, "--workers=1", "--wait")
    second.assert_holds(sweep, short.expected)
    assert second.pods("postgres") == []
    # A pod that is starting or leaving has no log to read. The driver's stays, in the submitter's.
    eventually(lambda: not second.pods("ray-head") + second.pods("ray-worker"))
    logs = kubectl("logs", "--selector", second.selector, "--all-containers", "--tail=-1")
    assert "points stored" in logs
    assert "p%40ss" not in logs
    assert AWKWARD not in logs
