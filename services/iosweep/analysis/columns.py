"""The names and types of the columns that a table of results can have."""

from collections.abc import Iterable, Mapping

from iosweep_model import METRICS, PARAMETERS, InputError, suggestion
from iosweep_model.declarations import ValueType

INTERVAL = "_ci95"
NUMERIC_METRICS = tuple(name for name, metric in METRICS.items() if metric.type is not str)

_COMMON: dict[str, ValueType] = {
    **{name: parameter.type for name, parameter in PARAMETERS.items()},
    **{name: metric.type for name, metric in METRICS.items()},
    "cost": float,
}
OF_POINTS: Mapping[str, ValueType] = {**_COMMON, "point": int, "cached": bool, "mlflow_run_id": str}
OF_MEANS: Mapping[str, ValueType] = {
    **_COMMON,
    **{name + ending: float for name in NUMERIC_METRICS for ending in ("", INTERVAL)},
    "n": int,
}
ANY: Mapping[str, ValueType] = {**OF_POINTS, **OF_MEANS}


def column_named(typed: str) -> str:
    """The column that a user means, in any letter case and with hyphens for underscores."""
    name = typed.strip().lower().replace("-", "_")
    if name not in ANY:
        hint = suggestion(name, ANY) or " `iosweep params` lists them."
        raise InputError(f"{typed.strip()[:100]!r} is not a parameter or metric.{hint}")
    return name


def parse_columns(texts: Iterable[str]) -> list[str]:
    """Each text is a name, or several with commas."""
    names = (column_named(word) for text in texts for word in text.split(",") if word.strip())
    return list(dict.fromkeys(names))
