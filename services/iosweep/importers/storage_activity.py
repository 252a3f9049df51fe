"""From the activity of volumes, data sets and caches to the load on a whole storage system."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from iosweep.importers.observation import Observation, nearest_page_kb
from iosweep.importers.reading import Reading
from iosweep_model import Value

RMF = "RMF"
PARTS = ("iosq_ms", "pend_ms", "disconnect_ms", "connect_ms")

# The wait for a volume depends on how data is spread over volumes, which the model is not told.
_CHECKED = ("io_response_ms", "pend_ms", "disconnect_ms", "connect_ms", "disk_response_ms")
# A fit to these would blame the controller's cost per page for a real load's large transfers,
# and so spoil every prediction of prefetch.
_UNSCORED = dict.fromkeys(
    ("pend_ms", "connect_ms"),
    "pending and connect time follow a mix of transfers, and count only within the response time",
)
# A part that is a smaller share of the response time is mostly rounding.
_LEAST_SHARE = 0.02


@dataclass(frozen=True)
class DeviceActivity:
    """Of a volume or a data set. `times` are by metric."""

    place: str
    study: str
    interval: str
    name: str
    rate: float
    times: Mapping[str, float]


@dataclass(frozen=True)
class CacheActivity:
    """Of a subsystem or a data set, in requests a second."""

    place: str
    study: str
    interval: str
    name: str
    reads: float
    read_hits: float
    writes: float
    # Whichever of transfer_kb, disk_response_ms, stage_kb and sequential_stage_pct are given.
    details: Mapping[str, float]


Activity = DeviceActivity | CacheActivity


def storage_observations(records: Iterable[Activity], reading: Reading) -> Iterator[Observation]:
    """One for each interval, so that a cache report completes the device report of its time."""
    intervals: dict[tuple[str, str], list[Activity]] = {}
    subsystems: set[tuple[str, str]] = set()
    for record in records:
        if isinstance(record, CacheActivity) and record.study == RMF and record.name:
            if (record.interval, record.name) in subsystems:
                reading.leave_out(record.place, "another system's report of the same cache")
                continue
            subsystems.add((record.interval, record.name))
        is_idle = not (
            record.rate if isinstance(record, DeviceActivity) else record.reads + record.writes
        )
        if is_idle:
            reading.leave_out(record.place, "no I/O")
        elif not record.name or reading.wants(record.name, record.place):
            intervals.setdefault((record.study, record.interval), []).append(record)
    for group in intervals.values():
        if not any(isinstance(record, CacheActivity) for record in group):
            reading.note(
                "Without cache activity of the same interval, every I/O is taken as a read, and a "
                "fit cannot tell a slow drive from a low hit ratio. Add it, or read_hit_pct=N."
            )
        yield _observed(group)
    if intervals and not {"system", "ranks", "disk_rpm"} <= reading.settings.keys():
        reading.note(
            "The reports do not describe the storage. Add what you know, as system=z14-ds8880 "
            "disk_rpm=ssd ranks=16: the rest is the preset's."
        )


def _observed(group: Sequence[Activity]) -> Observation:
    devices = [record for record in group if isinstance(record, DeviceActivity)]
    caches = [record for record in group if isinstance(record, CacheActivity)]
    reads, hits = sum(cache.reads for cache in caches), sum(cache.read_hits for cache in caches)
    requests = reads + sum(cache.writes for cache in caches)
    facts = {"iops": sum(device.rate for device in devices) or requests}
    facts |= _means((device.rate, device.times) for device in devices)
    # All but the transfer size describe stages, which misses cause.
    facts |= _means((cache.reads - cache.read_hits, cache.details) for cache in caches)
    sizes = _means((cache.reads, cache.details) for cache in caches)
    params: dict[str, Value] = {"workload": "random_io", "aliases": 255}
    params["arrival_per_s"] = facts["iops"]
    if "transfer_kb" in sizes:
        facts["transfer_kb"] = sizes["transfer_kb"]
        params["page_kb"] = nearest_page_kb(sizes["transfer_kb"])
    if requests:
        params["read_pct"] = 100 * (reads / requests)
    least = _LEAST_SHARE * facts.get("io_response_ms", 0)
    checked = tuple(metric for metric in _CHECKED if facts.get(metric, 0) > least)
    if reads:
        facts["cache_hit_ratio"] = hits / reads
        # The hit ratio is either given to the model or asked of it: never both.
        if checked:
            params["read_hit_pct"] = 100 * (hits / reads)
        else:
            checked = ("cache_hit_ratio",)
    first = group[0]
    label = first.interval or "interval"
    return Observation(
        first.study,
        label,
        first.place,
        params,
        facts,
        checked,
        is_interval=True,
        unscored=_UNSCORED,
    )


def _means(weighted: Iterable[tuple[float, Mapping[str, float]]]) -> dict[str, float]:
    sums: dict[str, tuple[float, float]] = {}
    for weight, amounts in weighted:
        for name, amount in amounts.items():
            total, weights = sums.get(name, (0, 0))
            sums[name] = total + weight * amount, weights + weight
    return {name: total / weights for name, (total, weights) in sums.items() if weights > 0}
