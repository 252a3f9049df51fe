import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
from ci.fixtures import made_up
from ci.fixtures.dashboard_client import fetch, page
from ci.fixtures.ports import unused_port

from iosweep.cli import main
from iosweep.store import open_store
from iosweep_dashboards.server import listen, serving


def test_ui_starts_without_its_database_and_answers_only_to_its_names(monkeypatch):
    monkeypatch.setenv(
        "IOSWEEP_DATABASE_URL", f"postgresql://me:secret@127.0.0.1:{unused_port()}/x"
    )
    monkeypatch.setenv("IOSWEEP_MLFLOW_URL", "http://127.0.0.1:5000")
    port = unused_port()
    options = ["--port", str(port), "--allowed-hosts", "ui.example, Other.example"]
    command = [sys.executable, "-m", "iosweep", "ui", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ui:
        try:
            url = f"http://127.0.0.1:{port}"
            assert ui.stdout.readline() == f"Dashboard: {url}\n"
            process = psutil.Process(ui.pid)
            bound = [each.laddr for each in process.net_connections() if each.status == "LISTEN"]
            assert (bound, process.children()) == ([("127.0.0.1", port)], [])
            for host in ("localhost", "ui.example:443", "other.example"):
                assert fetch(url, "/healthz", host=host).status == 200
            for path in ("/", "/sweeps.csv", "/_dash-layout", "/assets/style.css"):
                assert fetch(url, path, host="localhost.foreign.example").status == 403
            listed = fetch(url, "/sweeps.csv")
            assert listed.status == 503
            assert b"secret" not in listed.body + page(url, "/").body
        finally:
            ui.send_signal(signal.SIGTERM)
    assert ui.returncode == 0


def test_ui_names_a_dashboard_port_that_is_taken(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["ui", "--port", str(port)]) == 1
    assert f"127.0.0.1:{port}: address already in use" in capsys.readouterr().err


def test_ten_readers_see_no_error_from_before_the_store_exists_to_the_sweeps_end(store_url):
    addresses = ["/", "/sweep", "/explore", "/explore?view=curves", "/explore?view=table"]
    in_step = threading.Barrier(11, timeout=300)

    def read(reader):
        problems = []
        for _ in range(4):
            in_step.wait()
            problems.append(page(url, addresses[reader % len(addresses)]).problem)
        return problems

    with (
        open_store(store_url, read_only=True) as shown,
        serving(listen("127.0.0.1", 0), shown) as url,
        ThreadPoolExecutor(10) as pool,
    ):
        readings = pool.map(read, range(10))
        in_step.wait()
        with open_store(store_url) as store:
            sweep = made_up.queued(store, made_up.seeds(300))
            writer = store.acquire(sweep)
            for first in range(0, 300, 10):
                if first % 100 == 0:
                    in_step.wait()
                writer.write(made_up.batch(sweep, range(first, first + 10)))
            writer.release("done")
        assert {problem for each in readings for problem in each} == {None}
        assert b"scan-1," in fetch(url, "/sweeps.csv").body
