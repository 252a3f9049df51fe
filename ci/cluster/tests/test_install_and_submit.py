import json

from ci.cluster.kubectl import eventually


def test_helm_test_passes(release):
    assert "ok: the dashboard" in release.helm("test", "--logs")


def test_postgresql_asks_for_a_password_where_port_forwards_arrive(release):
    (pod,) = release.pods("postgres")
    for user, said in (("postgres", "rejects connection"), ("iosweep", "no password supplied")):
        attempt = f"psql --no-password --host=127.0.0.1 --username={user} --list 2>&1 || true"
        assert said in release.kubectl("exec", pod, "--", "sh", "-c", attempt)


def test_a_submitter_gets_what_a_local_sweep_gives(release, engineer, short):
    sweep = release.iosweep("submit", short.spec, "--name", "1st try", "--no-cache", "--wait")

    release.assert_holds(sweep, short.expected)
    assert sweep["sweep"] in [each["sweep"] for each in release.iosweep("list")]
    assert release.python(f"print(len(iosweep.results({sweep['uuid']!r})))") == str(sweep["points"])
    assert "Submitted as the RayJob" in json.dumps(release.iosweep("logs", "1st try"))
    (own,) = release.mlflow_runs(sweep["uuid"], "sweep")
    files = release.ask("mlflow", f"/api/2.0/mlflow/artifacts/list?run_id={own['info']['run_id']}")
    assert "spec.yaml" in files
    eventually(lambda: not release.pods("ray-head") + release.pods("ray-worker"))
    raw = ("logs", f"--selector=job-name=sweep-{sweep['uuid']}", "--tail=-1")
    assert "points stored" in release.kubectl(*raw, f"--kubeconfig={engineer}")
