"""Past a view's limit, a larger sweep gives no larger a page."""

import pytest
from ci.fixtures import made_up
from ci.fixtures.dashboard_client import page

from iosweep_dashboards.compare import ratios
from iosweep_dashboards.explore import overview, parallel, tradeoff

PLANTED = 0.015625
LIMITS = {
    overview: ["_MOST_POINTS"],
    parallel: ["_MOST_LINES"],
    tradeoff: ["_MOST_POINTS"],
    ratios: ["_MOST_PAIRS", "_MOST_DRAWN"],
}


def measure(params):
    pct, gb = params["sampling_pct"], params["buffer_pool_gb"]
    is_planted = (params["disk_rpm"], pct, gb) == (0, 37, 43)
    elapsed = PLANTED if is_planted else 1 + pct + 1 / gb
    return {"elapsed_s": elapsed, "throughput_mb_s": 1 / elapsed, "bottleneck": "disk"}


@pytest.fixture(scope="module", autouse=True)
def _sweeps(site):
    for name, pools in {"small": 80, "large": 320}.items():
        axes = {
            "disk_rpm": ["15k", "ssd"],
            "sampling_pct": {"from": 1, "to": 97, "step": 12},
            "buffer_pool_gb": {"from": 1, "to": pools, "step": 1},
        }
        spec = {"name": name, "base": {"workload": "table_sampling"}, "sweep": axes}
        made_up.finished(site.store, spec | {"prices": {"buffer_pool_gb": 1}}, measure)


@pytest.mark.parametrize(
    "address",
    [
        "/explore?view=overview",
        "/explore?view=curves",
        "/explore?view=heat",
        "/explore?view=parallel",
        "/explore?view=tradeoff",
        "/compare?view=values",
    ],
)
def test_a_thinned_view_says_so_and_keeps_the_best_point(address, site, monkeypatch):
    for module, names in LIMITS.items():
        for name in names:
            monkeypatch.setattr(module, name, 200)
    small, large = (page(site.url, f"{address}&sweep={name}") for name in ("small", "large"))
    assert large.problem is None
    assert "Thinned" in large.text
    assert b"0.0156" in large.body
    assert len(large.body) < 1.25 * len(small.body)
