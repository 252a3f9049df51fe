"""A physical constant of a system, with its unit and how far it can be trusted."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from iosweep_model.declarations import suggestion
from iosweep_model.yaml_file import Table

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
    place: str = field(default="", compare=False)  # 'file:line' where it is set in full

    @classmethod
    def declared(cls, entry: Mapping[str, Any]) -> "Constant":
        """A constant as `common.yaml` introduces it."""
        limits = entry.get("limits") or _LIMITS_BY_UNIT[entry["unit"]]
        return cls(0, entry["unit"], "", (float(limits[0]), float(limits[1]))).overridden(entry)

    def overridden(self, entry: object) -> "Constant":
        """By a number, or a mapping with `value`. Raises ValueError, saying what is wrong."""
        fields = entry if isinstance(entry, Mapping) else {"value": entry}
        for key in fields:
            if key not in _KEYS:
                raise ValueError(f"no such key, {key!r}.{suggestion(str(key), _KEYS)}")
        if str(fields.get("unit", self.unit)).replace("us", "µs") != self.unit:
            raise ValueError(f"the unit is {self.unit}, not {fields['unit']}.")
        standing = fields.get("standing", "estimated")
        if standing not in STANDINGS:
            raise ValueError(f"{standing!r} is not a standing ({', '.join(STANDINGS)}).")
        bounds = fields.get("bounds")
        if bounds is not None and not (isinstance(bounds, list) and len(bounds) == 2):
            raise ValueError("bounds are written [low, high].")
        return replace(
            self,
            value=self._number(fields.get("value")),
            standing=standing,
            place=f"{entry.file}:{entry.line}" if isinstance(entry, Table) else "",
            source=str(fields.get("source", "")),
            bounds=(self._number(bounds[0]), self._number(bounds[1])) if bounds else None,
        )

    def _number(self, raw: object) -> float:
        try:
            number = float(str(raw))
        except ValueError:
            number = math.nan
        low, high = self.limits
        if not low <= number <= high:
            raise ValueError(
                f"{str(raw)[:60]!r} is not a number from {low:g} to {high:g} ({self.unit})."
            )
        return number
