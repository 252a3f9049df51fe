"""Takes the README's picture of the dashboard, from a fresh run of the quickstart.

python -m ci.screenshot
python -m ci.screenshot --url http://127.0.0.1:8050/compare --width 800 -o compare.png
"""

import argparse
import os
import tempfile
from pathlib import Path

from ci.fixtures.browser import DEADLINE_MS, chromium, settled

import iosweep
from iosweep.store import open_store
from iosweep_dashboards.server import listen, serving

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "dashboard.png"


def photograph(url: str, width: int, file: Path, *, whole: bool) -> None:
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": width, "height": 1040})
        tab.set_default_timeout(DEADLINE_MS)
        tab.goto(url)
        settled(tab).screenshot(path=file, full_page=whole)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="a page of a running dashboard, to take whole")
    parser.add_argument("--width", type=int, default=1440)
    parser.add_argument("-o", "--output", type=Path, default=PICTURE)
    options = parser.parse_args()
    if options.url:
        photograph(options.url, options.width, options.output, whole=True)
        return
    with tempfile.TemporaryDirectory() as home:
        for name in ("IOSWEEP_DATABASE_URL", "IOSWEEP_MLFLOW_URL", "MLFLOW_TRACKING_URI"):
            os.environ.pop(name, None)
        os.environ["IOSWEEP_HOME"] = home
        iosweep.run("quickstart")
        with open_store(read_only=True) as store, serving(listen("127.0.0.1", 0), store) as url:
            photograph(f"{url}/explore", options.width, options.output, whole=False)


if __name__ == "__main__":
    main()
