"""An accepted run of one spec, and the file in which people keep such runs."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from iosweep.analysis.regression.report import Origin
from iosweep.analysis.regression.snapshot import Snapshot
from iosweep_model import PARAMETERS, InputError
from iosweep_model.documents.text import read_text

_FORMAT = 1
_LARGEST_FILE_MB = 200
_ORIGIN = ("sweep", "accepted_at", "reason", "model_version")
_RESULTS = ("fixed", "axes", "metrics", "points")
_SHAPE = {
    "name": str,
    **dict.fromkeys(_ORIGIN, str),
    "error_pct": dict,
    "fixed": dict,
    "axes": list,
    "metrics": list,
    "points": list,
}


@dataclass(frozen=True)
class Baseline:
    """`error_pct` is how far the model was from each published measurement, and
    `relative_cpu` the simulator's time for a point, in reference loads."""

    name: str
    origin: Origin
    error_pct: dict[str, float]
    relative_cpu: float | None
    snapshot: Snapshot

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **self.origin,
            "relative_cpu": self.relative_cpu,
            "error_pct": self.error_pct,
            **{key: getattr(self.snapshot, key) for key in _RESULTS},
        }

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> Self:
        origin = Origin(
            sweep=document["sweep"],
            accepted_at=document["accepted_at"],
            reason=document["reason"],
            model_version=document["model_version"],
        )
        snapshot = Snapshot(*(document[key] for key in _RESULTS))
        cpu = document.get("relative_cpu")
        return cls(document["name"], origin, document["error_pct"], cpu, snapshot)


def file_text(baselines: Iterable[Baseline]) -> str:
    """JSON with a line for each point and each measurement, so that a diff shows which moved."""
    entries = []
    for baseline in sorted(baselines, key=lambda each: each.name):
        fields = {key: _line(value) for key, value in baseline.to_json().items()}
        errors = (f"{_line(name)}: {_line(pct)}" for name, pct in baseline.error_pct.items())
        fields["error_pct"] = _block("{}", errors, 3)
        fields["points"] = _block("[]", map(_line, baseline.snapshot.points), 3)
        entries.append(_block("{}", (f'"{key}": {text}' for key, text in fields.items()), 2))
    return (
        _block("{}", [f'"format": {_FORMAT}', f'"baselines": {_block("[]", entries, 1)}'], 0) + "\n"
    )


def read_file(path: Path) -> dict[str, Baseline]:
    """By the spec's name."""
    text = read_text(path.expanduser(), _LARGEST_FILE_MB)
    renew = "`iosweep regress --export FILE` writes one."
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        cause = "it has an unresolved merge conflict" if "\n=======" in text else error.msg
        raise InputError(f"{path}:{error.lineno}: is not a baseline file: {cause}.") from None
    except (RecursionError, ValueError):
        document = None
    if isinstance(document, dict) and str(document.get("format", _FORMAT)) != str(_FORMAT):
        raise InputError(
            f"{path}: format {str(document['format'])[:20]} is not one that this iosweep reads "
            f"({_FORMAT}). Upgrade iosweep."
        )
    if not isinstance(document, dict) or not isinstance(document.get("baselines"), list):
        raise InputError(f"{path}: is not a baseline file: it has no list `baselines`. {renew}")
    baselines: dict[str, Baseline] = {}
    for number, entry in enumerate(document["baselines"], 1):
        if fault := _fault(entry):
            raise InputError(f"{path}: baseline {number}: {fault}. {renew}")
        if entry["name"] in baselines:
            raise InputError(f"{path}: has two baselines for {entry['name']}. Keep one.")
        baselines[entry["name"]] = Baseline.from_json(entry)
    return baselines


def _fault(entry: Any) -> str | None:
    for key, kind in _SHAPE.items():
        if not isinstance(entry, dict) or not isinstance(entry.get(key), kind):
            return f"`{key}` is missing, or of the wrong kind"
    names = [*entry["axes"], *entry["metrics"]]
    if not all(isinstance(name, str) for name in names):
        return "`axes` and `metrics` must be lists of names"
    if not all(map(_is_number, [*entry["error_pct"].values(), entry.get("relative_cpu") or 0])):
        return "`error_pct` and `relative_cpu` must hold numbers"
    if not all(map(_is_value, entry["fixed"].values())):
        return "`fixed` must hold one value for each parameter"
    for number, row in enumerate(entry["points"], 1):
        if not (isinstance(row, list) and len(row) == len(names) and all(map(_is_value, row))):
            return f"point {number} must have {len(names)} values, for its axes and metrics"
        for name, value in (*entry["fixed"].items(), *zip(entry["axes"], row, strict=False)):
            if isinstance(value, str) and name in PARAMETERS and PARAMETERS[name].type is not str:
                return f"point {number}: {name} must be a number, not {value[:40]!r}"
    return None


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e300  # so neither NaN nor infinite


def _is_value(value: object) -> bool:
    return value is None or isinstance(value, str) or _is_number(value)


def _line(value: object) -> str:
    return json.dumps(value, allow_nan=False)


def _block(brackets: str, lines: Iterable[str], depth: int) -> str:
    indent = "  " * depth
    body = ",\n".join(f"{indent}  {line}" for line in lines)
    return f"{brackets[0]}\n{body}\n{indent}{brackets[1]}" if body else brackets
