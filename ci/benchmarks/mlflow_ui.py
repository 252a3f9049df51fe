"""Does MLflow's own web interface open a large sweep, and sort it? Asked of a real Chromium.

python -m ci.benchmarks.mlflow_ui [--points 100000] [--sqlite] [--screenshots FOLDER]
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlencode

from ci.benchmarks.peer_tools import FIXED, grid
from ci.fixtures.postgres_server import PostgresServer
from playwright.sync_api import Page, sync_playwright

import iosweep
from iosweep.tracking import experiment_url, run_url
from iosweep.tracking.server import HOST, free_port, web_interface

_METRIC = "elapsed_s"
_PATIENCE_MS = 120_000
_SEEN_THE_ASSISTANT = "mlflow.assistant.fab.autoOpenedOnFirstLoad_v1"
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
]


@contextmanager
def browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_OFFLINE
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        # As a returning visitor: the first one gets a side panel over the table.
        page.add_init_script(f"localStorage.setItem('{_SEEN_THE_ASSISTANT}', 'true')")
        page.set_default_timeout(_PATIENCE_MS)
        yield page
        browser.close()


def first_run_listed(page: Page, url: str) -> str:
    """Loads a table of runs afresh, and gives the ID in its top row."""
    page.goto("about:blank")
    page.goto(url)
    link = page.locator('[role=row][row-index="0"] a[href*="/runs/"]').first
    return (link.get_attribute("href") or "").partition("?")[0].rpartition("/")[2]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--points", type=int, default=100_000)
    parser.add_argument("--sqlite", action="store_true", help="in place of PostgreSQL")
    parser.add_argument("--screenshots", type=Path, metavar="FOLDER")
    options = parser.parse_args()

    with ExitStack() as stack:
        for name in ("IOSWEEP_DATABASE_URL", "IOSWEEP_MLFLOW_URL", "MLFLOW_TRACKING_URI"):
            os.environ.pop(name, None)
        os.environ["IOSWEEP_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        if not options.sqlite:
            postgres = stack.enter_context(PostgresServer())
            os.environ["MLFLOW_TRACKING_URI"] = postgres.new_database()
        spec = {"name": "large", "base": FIXED, "sweep": grid(options.points)}
        sweep = iosweep.run(spec, track="all")
        stored = iosweep.results(sweep).set_index("mlflow_run_id")[_METRIC]
        base, _ = stack.enter_context(web_interface(free_port()))
        page = stack.enter_context(browser_page())

        @contextmanager
        def step(name: str) -> Iterator[None]:
            started = time.perf_counter()
            yield
            print(f"{name}: {time.perf_counter() - started:.1f} s", flush=True)
            if options.screenshots:
                page.screenshot(path=options.screenshots / f"{name.replace(' ', '-')}.png")

        table = str(experiment_url(sweep.experiment_id, base))
        with step(f"open {len(stored):,} runs"):
            if first_run_listed(page, table) != sweep.run_id(None):
                raise SystemExit("The sweep's own run is not at the top.")
        for way, expected in (("up", stored.min()), ("down", stored.max())):
            order = {"orderByKey": f"metrics.`{_METRIC}`", "orderByAsc": str(way == "up").lower()}
            with step(f"sort {way}"):
                top = first_run_listed(page, f"{table}&{urlencode(order)}")
            if stored.get(top) != expected:
                raise SystemExit(f"The top row has {_METRIC} {stored.get(top)}, not {expected}.")
        with step("open a run"):
            page.goto(str(run_url(sweep.experiment_id, top, base)))
            page.get_by_text("io_response_ms").first.wait_for()


if __name__ == "__main__":
    main()
