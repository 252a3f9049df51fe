"""What a spec can name and a result can hold, as plain data for JSON, tables and the manual."""

from collections.abc import Set
from typing import Any

from iosweep_model import METRICS, PARAMETERS, PRESETS, WORKLOADS, Choice, Number, Parameter
from iosweep_model.processors import PROCESSOR_SPEEDS
from iosweep_model.system import preset

Entry = dict[str, Any]

_TYPE_NAMES = {bool: "boolean", int: "integer", float: "number", str: "string"}


def catalogue(workload: str | None = None) -> dict[str, list[Entry]]:
    """Everything, or with a workload only the parameters and metrics that apply to it."""
    defaults = WORKLOADS[workload].defaults if workload else {}
    return {
        "parameters": [
            {**_parameter(each), "default": defaults.get(each.name, each.default)}
            for each in PARAMETERS.values()
            if workload is None or workload in each.workloads
        ],
        "metrics": [
            {
                "name": each.name,
                "group": each.group,
                "help": each.help,
                "type": _TYPE_NAMES[each.type],
                "unit": each.unit,
                "better": each.better,
                "workloads": _in_order(each.workloads),
            }
            for each in METRICS.values()
            if workload is None or workload in each.workloads
        ],
        "workloads": [
            {
                "name": each.name,
                "help": each.help,
                "headline": list(each.headline),
                "defaults": dict(each.defaults),
            }
            for each in WORKLOADS.values()
            if workload in (None, each.name)
        ],
        "systems": systems(),
        "processors": [{"name": name, "speed": speed} for name, speed in PROCESSOR_SPEEDS.items()],
    }


def systems() -> list[Entry]:
    return [{"name": name, "help": preset(name).description} for name in PRESETS]


def _parameter(parameter: Parameter) -> Entry:
    entry: Entry = {
        "name": parameter.name,
        "group": parameter.group,
        "help": parameter.help,
        "type": _TYPE_NAMES[parameter.type],
        "unit": parameter.unit,
        "accepts": parameter.accepts,
        "workloads": _in_order(parameter.workloads),
    }
    if isinstance(parameter, Choice):
        entry["choices"] = list(parameter.choices)
    elif isinstance(parameter, Number) and parameter.only:
        entry["choices"] = list(parameter.only)
    elif isinstance(parameter, Number):
        entry |= {"low": parameter.low, "high": parameter.high, "above_low": parameter.above_low}
    return entry


def _in_order(workloads: Set[str]) -> list[str]:
    return [name for name in WORKLOADS if name in workloads]
