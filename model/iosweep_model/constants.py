"""A physical constant of a system, with its unit and how far it can be trusted."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from iosweep_model.documents.node import Node

STANDINGS = ("published", "fitted", "estimated")

_KEYS = ("value", "unit", "standing", "source", "bounds", "limits")
_LIMITS_BY_UNIT: Mapping[str, tuple[float, float]] = {
    "µs": (0, 1e7),
    "ms": (0, 1e4),
    "MB/s": (0.1, 1e7),
    "KB": (4, 65536),
    "GB": (0.001, 1e7),
    "bytes": (1, 1e6),
    "m": (0, 1e7),
    "%": (0, 100),
    "count": (1, 1e9),
    "ratio": (0, 1000),
    "z14 = 1": (0, 10),
}


@dataclass(frozen=True)
class Constant:
    """`limits` are what the simulator can take; `bounds` are what a fit may choose."""

    value: float
    unit: str
    standing: str
    limits: tuple[float, float]
    source: str = ""
    bounds: tuple[float, float] | None = None
    place: str = field(default="", compare=False)  # 'file:line' of its `value`, if it has that key

    @classmethod
    def declared(cls, entry: Node) -> "Constant":
        """A constant as `common.yaml` introduces it."""
        fields = _fields(entry)
        unit = str(fields["unit"].scalar())
        if "limits" in fields:
            low, high = (float(str(limit.scalar())) for limit in _ends(fields["limits"]))
        else:
            low, high = map(float, _LIMITS_BY_UNIT[unit])
        return cls(0, unit, "", (low, high))._with(fields)

    def overridden(self, entry: Node) -> "Constant":
        """By a number, or a mapping with `value`. Raises InputError, naming the line."""
        if entry.is_mapping:
            return self._with(_fields(entry))
        return replace(self._with({"value": entry}), place="")

    def _with(self, fields: Mapping[str, Node]) -> "Constant":
        value = fields["value"]
        unit, standing, source, bounds = map(fields.get, ("unit", "standing", "source", "bounds"))
        if unit and str(unit.scalar()).replace("us", "µs") != self.unit:
            unit.refuse(f"the unit is {self.unit}, not {str(unit.content)[:60]}.")
        ends = [self._number(end) for end in _ends(bounds)] if bounds else None
        return replace(
            self,
            value=self._number(value),
            standing=standing.keyword(STANDINGS, "standing") if standing else "estimated",
            # Under an alias this is still the anchor's line, where the number is written.
            place=f"{value.source}:{value.line}",
            source=str(source.scalar()) if source else "",
            bounds=(ends[0], ends[1]) if ends else None,
        )

    def _number(self, node: Node) -> float:
        text = str(node.scalar())
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        low, high = self.limits
        if not low <= number <= high:
            node.refuse(f"{text[:60]!r} is not a number from {low:g} to {high:g} ({self.unit}).")
        return number


def _fields(entry: Node) -> dict[str, Node]:
    fields = entry.by_keyword(_KEYS, "{value: 70}")
    return {key: node for key, node in fields.items() if key == "value" or node.content is not None}


def _ends(pair: Node) -> list[Node]:
    ends = list(pair.items("[low, high]"))
    if len(ends) != 2:
        pair.refuse("expected two numbers, as [low, high].")
    return ends
