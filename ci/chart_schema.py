"""Prints the chart's values.schema.json, which values.yaml and its comments define."""

import json
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml

VALUES = Path(__file__).parents[1] / "helm/iosweep/values.yaml"

_ADDITION = "@schema "
_TYPES = {bool: "boolean", int: "integer", str: "string", list: "array", dict: "object"}
_QUANTITIES = {
    "type": "object",
    "additionalProperties": {"type": ["string", "number"], "pattern": "^[0-9.]+(m|k|[KMGT]i?)?$"},
}
_BY_NAME: dict[str, dict[str, Any]] = {
    "resources": {
        "properties": {"requests": _QUANTITIES, "limits": _QUANTITIES},
        "additionalProperties": False,
    },
    "nodeSelector": {"additionalProperties": {"type": "string"}},
}


def chart_schema() -> str:
    text = VALUES.read_text()
    root = _object(yaml.compose(text), yaml.safe_load(text), text.splitlines())
    # Helm passes `global` to a chart that is part of another.
    root["properties"]["global"] = {"type": "object"}
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", **root}
    return json.dumps(schema, indent=2) + "\n"


def _object(node: yaml.Node, defaults: dict[str, Any], lines: list[str]) -> dict[str, Any]:
    properties = {}
    for key, child in node.value:
        default = defaults[key.value]
        schema: dict[str, Any] = {"type": _TYPES[type(default)]}
        if isinstance(default, list):
            schema["items"] = {"type": "object"}
        schema |= _BY_NAME.get(key.value, {}) | _from_comment(lines[: key.start_mark.line])
        if default and isinstance(default, dict) and "additionalProperties" not in schema:
            schema |= _object(child, default, lines)
        properties[key.value] = schema
    return {"properties": properties, "additionalProperties": False}


def _from_comment(lines_above: list[str]) -> dict[str, Any]:
    nearest_first = takewhile(lambda line: line.startswith("#"), map(str.strip, lines_above[::-1]))
    comment = [line.removeprefix("# ") for line in nearest_first][::-1]
    prose = " ".join(line for line in comment if not line.startswith(_ADDITION))
    schema: dict[str, Any] = {"description": prose} if prose else {}
    for line in comment:
        if line.startswith(_ADDITION):
            schema |= yaml.safe_load(line.removeprefix(_ADDITION))
    return schema


if __name__ == "__main__":
    print(chart_schema(), end="")
