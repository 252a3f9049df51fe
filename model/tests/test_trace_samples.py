"""Real traces, which may not be redistributed, against LRU misses that were counted elsewhere."""

import pytest

from iosweep_model import evaluate
from iosweep_model.traces import TraceFile

# File, format, page references, and the misses at each size of pool in pages.
KNOWN = [
    (
        "cloudPhysicsIO.full.txt.xz",
        "pages",
        113_872,
        {128: 99_411, 256: 96_397, 512: 95_370, 1024: 94_816, 2**20: 48_974},
    ),
    ("cloudPhysicsIO.head10000.csv", "cloudphysics", 69_277, {128: 57_959, 1024: 55_385}),
    (
        "cloudPhysicsIO.head10000.oracleGeneral.bin",
        "oracle_general",
        10_000,
        {128: 6433, 1024: 5632},
    ),
    ("msr-cambridge1-sample.csv", "msr", 2473, {256: 1943, 1024: 1920}),
    ("arc-OLTP.head20000.lis", "arc", 20_000, {1000: 14_095, 2000: 12_190, 5000: 10_006}),
    ("lirs-gli.trace", "pages", 6015, {1000: 5341, 2000: 2562}),
    ("lirs-multi2.trace", "pages", 26_311, {100: 24_539, 1000: 13_734}),
]


@pytest.mark.parametrize(("name", "trace_format", "references", "misses"), KNOWN)
def test_the_replay_and_the_curve_have_the_known_misses(
    name, trace_format, references, misses, samples
):
    trace = samples / "traces" / name
    found, curve = TraceFile(trace, name).curve("auto", "", 4, 0)
    assert (found, curve.references) == (trace_format, references)
    for pages, expected in misses.items():
        result = evaluate(workload="trace", trace_file=trace, buffer_pool_gb=f"{4 * pages}KB")
        assert result.metrics["pool_requests"] == references
        assert result.metrics["pool_misses"] == curve.misses(pages) == expected
        assert result.metrics["pool_first_touch_misses"] == curve.distinct_pages


@pytest.mark.parametrize(
    ("name", "reads", "requests"),
    [("mqsim-tpcc-small.trace", 4381, 6999), ("msr-cambridge1-sample.csv", 508, 1000)],
)
def test_reads_are_told_from_writes(name, reads, requests, samples, tmp_path):
    # After a request for a page of its own, no request finds anything in a pool of one page.
    lines = (samples / "traces" / name).read_text().splitlines()
    other = "0 99 0 16 0" if "mqsim" in name else "0,other,0,Write,0,4096,0"
    (tmp_path / name).write_text("".join(f"{line}\n{other}\n" for line in lines))
    metrics = evaluate(
        workload="trace", trace_file=tmp_path / name, buffer_pool_gb="4KB", trace_speed=0
    ).metrics
    assert metrics["tx_per_s"] * metrics["elapsed_s"] == pytest.approx(2 * requests)
    assert metrics["sync_ios_per_tx"] * 2 * requests == pytest.approx(reads)
