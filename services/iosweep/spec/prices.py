"""What a configuration costs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from iosweep_model import PARAMETERS, DriveSpeed, Number, Parameter, Value
from iosweep_model.documents.node import Node, plain_number

MAX_PRICE = 1e15


@dataclass(frozen=True)
class Prices:
    """For each priced parameter, the price of one unit of it, or of each of its values."""

    table: Mapping[str, float | Mapping[Value, float]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.table)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.table)

    def cost(self, params: Mapping[str, Value | None]) -> float | None:
        """The sum over a point's parameters. None without prices, or if a value has no price."""
        parts = []
        for name, price in self.table.items():
            if (value := params.get(name)) is None:
                continue
            if not isinstance(price, Mapping):
                parts.append(price * float(value))
            elif value in price:
                parts.append(price[value])
            else:
                return None
        # Fifteen digits drop the binary residue of a product such as 0.1 * 3.
        return float(f"{math.fsum(parts):.15g}") if self.table else None

    def to_json(self) -> dict[str, object]:
        return {
            name: {PARAMETERS[name].display(value): each for value, each in price.items()}
            if isinstance(price, Mapping)
            else price
            for name, price in self.table.items()
        }


def has_unit_price(parameter: Parameter) -> bool:
    """Whether it is an amount. A drive's speed is not: by the RPM, SSD would be free."""
    return isinstance(parameter, Number) and not isinstance(parameter, DriveSpeed)


def read_amount(node: Node) -> float:
    return float(node.value_of(plain_number(0, MAX_PRICE)))
