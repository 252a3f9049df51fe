from dataclasses import dataclass

import pytest
from ci.fixtures.browser import DEADLINE_MS, chromium
from playwright.sync_api import expect

from iosweep.store import Store, open_store
from iosweep.tracking.links import experiment_url, run_url
from iosweep_dashboards.server import listen, serving

expect.set_options(timeout=DEADLINE_MS)


@dataclass
class Site:
    url: str
    store: Store


def mlflow(experiment_id, run_id=None):
    base = "http://127.0.0.1:5000"
    return run_url(experiment_id, run_id, base) if run_id else experiment_url(experiment_id, base)


@pytest.fixture(scope="module")
def site(postgres):
    """A dashboard on an empty PostgreSQL store, which the module's tests fill through `store`."""
    url = postgres.new_database()
    with (
        open_store(url) as store,
        open_store(url, read_only=True) as reader,
        serving(listen("127.0.0.1", 0), reader, mlflow) as address,
    ):
        yield Site(address, store)


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def window(browser, site):
    """Its tabs share a cache, which spares each test the loading of Plotly."""
    with browser.new_context(base_url=site.url, viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(DEADLINE_MS)
        yield context


@pytest.fixture
def tab(window):
    """Fails its test on an error in the console, or a request to anywhere but loopback."""
    faults = []
    local = ("http://127.0.0.1:", "file:", "data:", "blob:")
    page = window.new_page()
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []
