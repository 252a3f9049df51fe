"""Recognizing each report, and reading them all into observations."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from iosweep.importers.condensing import condensed
from iosweep.importers.formats import (
    fio,
    iostat,
    plain_table,
    pool_display,
    pool_monitor,
    rmf_overview,
    rmf_text,
    rmf_xml,
    smf42,
)
from iosweep.importers.observation import TABLE_STUDY, Observation
from iosweep.importers.pool_counters import PoolCounters, pool_observations
from iosweep.importers.reading import Reading
from iosweep.importers.replacing import check_replacements
from iosweep.importers.source import MAX_SIZE_MB, Source
from iosweep.importers.storage_activity import Activity, storage_observations
from iosweep.importers.table import Table, csv_table
from iosweep.importers.workbook import is_workbook, workbook_tables
from iosweep_model import METRICS, PARAMETERS, InputError, ParameterError, Value
from iosweep_model.documents.text import read_text

Record = Observation | PoolCounters | Activity

# A format is a module with `recognizes` and `read`. The first that recognizes a file reads it.
_TEXT_FORMATS = {
    "fio": fio,
    "RMF XML": rmf_xml,
    "-DISPLAY BUFFERPOOL": pool_display,
    "RMF text": rmf_text,
    "iostat": iostat,
}
_TABLE_FORMATS = {
    "MON_GET_BUFFERPOOL": pool_monitor,
    "SMF 42 subtype 6": smf42,
    "RMF overview": rmf_overview,
    "table of parameters and metrics": plain_table,
}
_MOST_REASONS = 5


def read_reports(paths: Sequence[Path], reading: Reading) -> list[Observation]:
    """Raises InputError if a file is not understood, or if nothing in them can be used."""
    records = [record for path in dict.fromkeys(paths) for record in _records(path, reading)]
    observations = [
        *(record for record in records if isinstance(record, Observation)),
        *pool_observations((each for each in records if isinstance(each, PoolCounters)), reading),
        *storage_observations((each for each in records if isinstance(each, Activity)), reading),
    ]
    check_replacements(observations, reading)
    usable = [done for each in condensed(observations, reading) for done in _settled(each, reading)]
    if not usable:
        omissions = [*reading.omissions.values()][:_MOST_REASONS]
        reasons = "".join(f"\n  {each}" for each in omissions) or " There are no rows of data."
        raise InputError(f"{', '.join(map(str, paths))}: nothing here can be used.{reasons}")
    return list(_labelled(usable))


def _records(path: Path, reading: Reading) -> Iterator[Record]:
    if is_workbook(path):
        tables = list(workbook_tables(path, _is_header, reading))
    else:
        source = Source(str(path), read_text(path, MAX_SIZE_MB))
        if not source.text.strip():
            raise InputError(f"{path}: is empty.")
        for name, module in _TEXT_FORMATS.items():
            if module.recognizes(source.text):
                reading.formats[str(path)] = name
                yield from module.read(source, reading)
                return
        tables = [table] if (table := csv_table(source, _is_header, reading)) else []
    if not tables:
        raise InputError(
            f"{path}: is not a report that iosweep reads ({', '.join(_TEXT_FORMATS)}), nor a table "
            "with a header that it knows: MON_GET_BUFFERPOOL's, SMF 42's, an RMF overview's, or "
            "names that `iosweep params` lists, with at least one metric."
        )
    for table in tables:
        name = next(name for name, each in _TABLE_FORMATS.items() if each.recognizes(table.columns))
        reading.formats[str(path)] = name
        read: Callable[[Table, Reading], Iterator[Record]] = _TABLE_FORMATS[name].read
        yield from read(table, reading)


def _is_header(columns: Collection[str]) -> bool:
    return any(module.recognizes(columns) for module in _TABLE_FORMATS.values())


def _settled(observation: Observation, reading: Reading) -> Iterator[Observation]:
    """With the user's settings laid over it, if it has something to check."""
    params, checked = dict(observation.params), observation.checked
    workload = reading.settings.get("workload")
    if observation.study != TABLE_STUDY and workload not in (None, params["workload"]):
        # The user says what ran, so the load is no longer an input, but something to predict.
        params = {name: params[name] for name in ("system", "buffer_pool_gb") if name in params}
        observation = replace(observation, unscored={})
        known = (METRICS[name] for name in observation.facts if name in METRICS)
        checked = tuple(metric.name for metric in known if workload in metric.workloads)
    try:
        params = {name: _canonical(name, value) for name, value in params.items()}
    except ParameterError as error:
        reading.leave_out(observation.place, f"its {error.name} is beyond the model's range")
        return
    nonzero = tuple(metric for metric in checked if observation.facts[metric])
    if not checked:
        reading.leave_out(observation.place, "it has no measured value that the model predicts")
    elif nonzero != checked:
        reading.leave_out(
            observation.place, "a value of 0, of which no relative error can be taken"
        )
    if nonzero:
        yield replace(observation, params={**params, **reading.settings}, checked=nonzero)


def _canonical(name: str, value: Value) -> Value:
    return PARAMETERS[name].parse(f"{value:.10g}" if isinstance(value, float) else value)


def _labelled(observations: Iterable[Observation]) -> Iterator[Observation]:
    """Labels become the checks' IDs, which differ within a study."""
    counts: dict[tuple[str, str], int] = {}
    for observation in observations:
        study, label = _one_line(observation.study), _one_line(observation.label)
        counts[study, label] = count = counts.get((study, label), 0) + 1
        yield replace(observation, study=study, label=f"{label} #{count}" if count > 1 else label)


def _one_line(text: str) -> str:
    return "".join(
        each if each.isprintable() and each != "#" else " " for each in text[:80]
    ).strip()
