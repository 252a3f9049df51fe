"""The public client against a real server: lost replies, outages and passwords."""

import http.client
import logging
import shutil
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest
from ci.fixtures.ports import unused_port
from ci.fixtures.staged import StagedSweep
from ci.fixtures.tracking import mlflow_client, point_runs, sqlite_location, sweep_run

from iosweep.errors import ServiceError
from iosweep.tracking import Tracker, where_tracked
from iosweep.tracking.health import examine
from iosweep.tracking.server import MlflowServer
from iosweep.tracking.settings import Location

PASSWORD = "p@ss:/%[x]#?$ y"


class Link(ThreadingHTTPServer):
    """The network in front of a server. `fault(path, body)` may say "down" or "lose reply"."""

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Relay)
        self.target = port
        self.fault = lambda path, body: None


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.fault(self.path, body)
        if fault == "down":
            return
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.target)) as connection:
            connection.request(self.command, self.path, body, dict(self.headers))
            reply = connection.getresponse()
            content = reply.read()
        self.send_response(504 if fault else reply.status)
        self.end_headers()
        self.wfile.write(b"Gateway Timeout" if fault else content)

    do_GET = do_POST = do_PUT = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def link(mlflow_server, monkeypatch):
    with Link(mlflow_server.port) as link:
        threading.Thread(target=link.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{link.server_port}")
        yield link
        link.shutdown()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def indices(uri, staged):
    return [int(run.data.tags["iosweep.point"]) for run in point_runs(uri, staged.uuid)]


@pytest.mark.parametrize("call", ["runs/create", "runs/log-batch", "runs/update"])
def test_a_call_that_times_out_after_it_took_effect_makes_no_second_run(
    call, link, mlflow_server, local_store
):
    staged = StagedSweep(local_store).track(None).commit()
    calls, whole = [], staged.sweep.tracking["run_id"]

    def lose_some(path, body):
        if path.endswith(call) and whole.encode() not in body:
            calls.append(path)
            return "lose reply" if len(calls) in (2, 3, 4) else None
        return None

    link.fault = lose_some
    staged.track()
    assert len(calls) >= 6
    assert indices(mlflow_server.url, staged) == list(range(6))
    client = mlflow_client(mlflow_server.url)
    for run in point_runs(mlflow_server.url, staged.uuid):
        assert run.info.status == "FINISHED"
        assert len(client.get_metric_history(run.info.run_id, "elapsed_s")) == 1


def test_a_run_made_long_after_its_call_was_given_up_is_removed(mlflow_server, local_store):
    staged = StagedSweep(local_store).commit([0]).track(None)
    late = {"iosweep.kind": "point", "iosweep.point": "0"}
    mlflow_client(mlflow_server.url).create_run(staged.sweep.experiment_id, tags=late)
    staged.track()
    assert [run.info.status for run in point_runs(mlflow_server.url, staged.uuid)] == ["FINISHED"]


def test_an_outage_gets_one_warning_and_its_gap_is_filled(link, mlflow_server, local_store, caplog):
    staged, refused = StagedSweep(local_store), []
    with Tracker(local_store, staged.sweep) as tracker:
        staged.commit([0, 1])
        until(lambda: staged.sweep.tracked == 2)

        link.fault = lambda path, body: refused.append(path) or "down"
        staged.commit([2, 3])
        until(lambda: sum("experiments/search" in path for path in refused) >= 2)
        link.fault = lambda path, body: None
        until(lambda: staged.sweep.tracked == 4)

        link.fault = lambda path, body: "down"
        staged.commit([4, 5])
        assert not tracker.finish("done")
    (warning,) = (r.getMessage() for r in caplog.records if r.levelno >= logging.WARNING)
    assert "`iosweep resume staged-1`" in warning
    assert indices(mlflow_server.url, staged) == [0, 1, 2, 3]

    link.fault = lambda path, body: None
    assert indices(mlflow_server.url, staged.track()) == list(range(6))


def test_a_server_that_asks_for_a_password(mlflow_template, local_store, tmp_path, monkeypatch):
    (tmp_path / "auth.ini").write_text(
        "[mlflow]\ndefault_permission = READ\nadmin_username = admin\n"
        f"database_uri = sqlite:///{tmp_path}/users.db\nauth_cache_ttl_seconds = 600\n"
    )
    settings = {
        "MLFLOW_AUTH_CONFIG_PATH": str(tmp_path / "auth.ini"),
        "MLFLOW_AUTH_ADMIN_PASSWORD": PASSWORD,
        "MLFLOW_FLASK_SERVER_SECRET_KEY": "for this test",
    }
    database = shutil.copy(mlflow_template, tmp_path / "mlflow.db")
    options = ["--app-name", "basic-auth"]
    server = MlflowServer(
        sqlite_location(database), unused_port(), options=options, environment=settings
    )
    monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", "admin")
    monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", "not the password")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server.url)
    with server:
        with pytest.raises(ServiceError, match=r"401|not authenticated") as refusal:
            examine(Location.named())
        assert "not the password" not in str(refusal.value)

        with_password = server.url.replace("://", f"://admin:{quote(PASSWORD, safe='')}@")
        monkeypatch.setenv("MLFLOW_TRACKING_URI", with_password)
        staged = StagedSweep(local_store).commit().track()
        assert indices(server.url, staged) == list(range(6))
        whole = sweep_run(server.url, staged.uuid)
        assert len(mlflow_client(server.url).list_artifacts(whole.info.run_id)) == 3
    assert where_tracked(local_store, staged.sweep).startswith(f"{server.url}/#/experiments/")
    assert "p%40ss" not in repr((whole, staged.sweep))
