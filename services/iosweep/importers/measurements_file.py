"""Observations as checks, and as the file that `iosweep validate` reads."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import yaml

from iosweep.analysis.validation import Check
from iosweep.analysis.validation.measurements import MAX_SIZE_MB
from iosweep.formatting import number
from iosweep.importers.observation import Observation
from iosweep_model import PARAMETERS, SSD, File, InputError, Value


def checks_of(observation: Observation) -> list[Check]:
    """One for each metric that it checks."""
    others = (item for item in observation.facts.items() if item[0] not in observation.checked)
    context = ", ".join(f"{name} {number(amount)}" for name, amount in others)
    return [
        Check(
            study=observation.study,
            id=observation.label + (f": {metric}" if len(observation.checked) > 1 else ""),
            metric=metric,
            params=observation.params,
            value=float(f"{observation.facts[metric]:.6g}"),
            published=context if metric == observation.checked[0] else "",
            doubtful=observation.doubtful or observation.unscored.get(metric, ""),
            role=observation.role,
            place=observation.place,
        )
        for metric in observation.checked
    ]


def by_study(observations: Iterable[Observation]) -> dict[str, list[Observation]]:
    studies: dict[str, list[Observation]] = {}
    for observation in observations:
        studies.setdefault(observation.study, []).append(observation)
    return studies


def shared(settings: Sequence[Mapping[str, Value]]) -> dict[str, Value]:
    """The values on which all agree."""
    return {
        name: value
        for name, value in settings[0].items()
        if all(other.get(name) == value for other in settings)
    }


def written(name: str, value: Value) -> Value:
    """As people write it in a file."""
    return "ssd" if name == "disk_rpm" and value == SSD else value


def measurements_text(observations: Sequence[Observation], source: str, folder: Path) -> str:
    """For a file in `folder`, to which its paths are relative."""

    def entries(params: Mapping[str, Value]) -> dict[str, Value]:
        return {name: written(name, _located(name, params[name], folder)) for name in params}

    studies = []
    for name, members in by_study(observations).items():
        base = shared([member.params for member in members])
        checks = []
        for check in (check for member in members for check in checks_of(member)):
            own = {key: value for key, value in check.params.items() if key not in base}
            fields = {"id": check.id, "params": entries(own), "metric": check.metric}
            remarks = {"published": check.published, "doubtful": check.doubtful, "role": check.role}
            entry = {**fields, "value": check.value, **remarks}
            checks.append({key: value for key, value in entry.items() if value})
        studies.append({"name": name, "source": source, "base": entries(base), "checks": checks})
    text = yaml.safe_dump(
        {"format": 1, "studies": studies}, sort_keys=False, default_flow_style=None, width=100
    )
    if len(text) > MAX_SIZE_MB * 2**20:
        raise InputError(
            f"These {len(observations):,} rows would pass the limit of {MAX_SIZE_MB} MB for a "
            "measurements file. Import fewer, or choose with --only."
        )
    return text


def _located(name: str, value: Value, folder: Path) -> Value:
    parameter = PARAMETERS[name]
    if not isinstance(parameter, File) or value in parameter.presets:
        return value
    return f"./{os.path.relpath(Path(str(value)).expanduser(), folder)}"
