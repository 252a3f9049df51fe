"""`iosweep.plan` and `iosweep.pools`. They keep their points and their answers as others do."""

import os
import re
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from iosweep.answers import plan as planning
from iosweep.answers import pools as splitting
from iosweep.answers.seed_results import measure_named
from iosweep.api.answering import Answer, Running, command_words
from iosweep.api.arguments import Progress, Settings, SpecSource, check_count, quietly, spec_of
from iosweep.figures.plan_report import plan_report
from iosweep.outputs import Inputs, check_output, write_output
from iosweep.spec import Spec
from iosweep.spec.loading import is_spec_file
from iosweep.spec.shipped import shipped_path
from iosweep.store import Track
from iosweep_model import PARAMETERS, InputError, ParameterError
from iosweep_model.parameters.scenario import DRAWS

_MONTH = re.compile(r"([12]\d{3})-(0?[1-9]|1[0-2])")


def plan(
    spec: SpecSource = None,
    *,
    report: str | os.PathLike[str] | None = None,
    start: str | None = None,
    draws: int | None = None,
    set: Settings = None,
    name: str | None = None,
    cache: bool = True,
    track: Track | None = None,
    workers: int | None = None,
    progress: Progress = quietly,
) -> Answer:
    """Find when each option runs out, and the cheapest schedule. If none lasts, it is None."""
    check_count("draws", draws, 1, DRAWS)
    if spec is None:
        raise InputError("Give a spec that has a `plan`, such as studies/bank.")
    month, loaded = _month(start), spec_of(spec, set)
    outlook, inputs = planning.Outlook(loaded), loaded.files
    if report is not None:
        check_output(Path(report), inputs)
    answer = Running(name, cache, track, workers, progress).answer(
        partial(planning.plan, outlook=outlook, draws=draws or DRAWS, start=month),
        command_words("plan", spec, set, start=start, draws=draws),
    )
    if report is not None:
        write_plan_report(answer, Path(report), inputs)
    return answer


def write_plan_report(document: Mapping[str, Any], path: Path, inputs: Inputs) -> None:
    write_output(path, plan_report(document), inputs)


def pools(
    site: SpecSource = None,
    *,
    add: str | float | None = None,
    rebalance: bool = False,
    minimize: str | None = None,
    set: Settings = None,
    name: str | None = None,
    cache: bool = True,
    track: Track | None = None,
    workers: int | None = None,
    progress: Progress = quietly,
) -> Answer:
    """Split new memory between a site's pools. Without `add`, share out today's again.

    `site` is a system file, or a spec of one. With `add`, no pool shrinks unless `rebalance`.
    """
    add_gb, metric = _gigabytes(add), measure_named(minimize or splitting.READS)
    loaded, may_shrink = _site(site, set), rebalance or not add_gb
    return Running(name, cache, track, workers, progress).answer(
        partial(splitting.pools, spec=loaded, add_gb=add_gb, metric=metric, may_shrink=may_shrink),
        command_words("pools", site, set, add=add, minimize=minimize) + ["--rebalance"] * rebalance,
    )


def _month(typed: str | None) -> str:
    if typed is None:
        return f"{datetime.now().astimezone():%Y-%m}"
    if not (match := _MONTH.fullmatch(str(typed).strip())):
        raise InputError(f"--start: {str(typed)[:40]!r} is not a year and a month, as 2027-01.")
    return f"{match[1]}-{match[2]:0>2}"


def _gigabytes(typed: str | float | None) -> float:
    if typed is None or re.fullmatch(r"0+(\.0*)? ?([kmgt]i?b?)?", str(typed), re.IGNORECASE):
        return 0.0
    try:
        return float(PARAMETERS["buffer_pool_gb"].parse(typed))
    except ParameterError as error:
        raise InputError(f"--add: {error.problem}") from None


def _site(source: SpecSource, settings: Settings) -> Spec:
    if source is None and not settings:
        raise InputError("Give a site's system file, or a spec of one, such as studies/bank.")
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if not (is_spec_file(path) if path.is_file() else shipped_path(os.fspath(source))):
            return spec_of(None, {"system": Path(source), **(settings or {})}, path.stem)
    return spec_of(source, settings)
