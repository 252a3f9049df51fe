"""A long series of intervals, as a few levels of load."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from iosweep.importers.observation import Observation
from iosweep.importers.reading import Reading

MOST_INTERVALS = 12

# These vary from interval to interval. All other parameters set intervals apart.
_LOAD = ("arrival_per_s", "read_pct", "read_hit_pct", "getpages_per_tx")


def condensed(observations: Iterable[Observation], reading: Reading) -> Iterator[Observation]:
    """Intervals that differ only in load are averaged, once there are too many to read."""
    series: dict[object, list[Observation]] = {}
    for number, each in enumerate(observations):
        kind = [(name, name in _LOAD or value) for name, value in each.params.items()]
        key = (each.study, each.doubtful, *each.facts, *kind) if each.is_interval else number
        series.setdefault(key, []).append(each)
    for intervals in series.values():
        count = len(intervals)
        if count <= MOST_INTERVALS:
            yield from intervals
            continue
        reading.note(
            f"{intervals[0].study}: {count:,} intervals are averaged into {MOST_INTERVALS} levels "
            "of load."
        )
        intervals.sort(key=_load)
        for level in range(MOST_INTERVALS):
            start, stop = (count * edge // MOST_INTERVALS for edge in (level, level + 1))
            yield replace(_mean(intervals[start:stop]), label=f"level {level + 1}")


def _load(observation: Observation) -> float:
    return float(observation.params["arrival_per_s"])


def _mean(intervals: Sequence[Observation]) -> Observation:
    """Rates are averaged over time, and all else over I/Os or transactions."""
    first, loads = intervals[0], [_load(each) for each in intervals]

    def mean(name: str, rows: Iterable[Mapping[str, float | str]]) -> float:
        is_rate = name == "iops" or name.endswith("_per_s")
        return fmean([float(row[name]) for row in rows], None if is_rate else loads)

    params = {
        name: mean(name, (each.params for each in intervals)) if name in _LOAD else value
        for name, value in first.params.items()
    }
    facts = {name: mean(name, (each.facts for each in intervals)) for name in first.facts}
    return replace(first, params=params, facts=facts)
