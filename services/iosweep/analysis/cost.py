"""`Prices.cost` in SQL, so that the database can filter and sort by it."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import add
from typing import Any

from sqlalchemy import ColumnElement, Double, case, cast, func, literal

from iosweep.store import Sweep
from iosweep.store.sql import FifteenDigits
from iosweep_model import PARAMETERS


def priced(sweep: Sweep) -> list[str]:
    """The parameters that have a price."""
    return list(sweep.spec.get("prices", ()))


def cost(sweep: Sweep, column: Callable[[str], ColumnElement[Any]]) -> ColumnElement[float]:
    """NULL where a parameter has a value with no price. An unset parameter costs nothing."""
    return FifteenDigits(unrounded_cost(sweep, column))


def unrounded_cost(
    sweep: Sweep, column: Callable[[str], ColumnElement[Any]]
) -> ColumnElement[float]:
    """Several times quicker, for where the sixteenth digit cannot matter."""
    parts = (_part(name, price, column(name)) for name, price in sweep.spec["prices"].items())
    return reduce(add, parts)


def _part(
    name: str, price: float | Mapping[str, float], values: ColumnElement[Any]
) -> ColumnElement[Any]:
    if not isinstance(price, Mapping):
        return func.coalesce(values, 0) * _amount(price)
    each = (
        (values == PARAMETERS[name].parse(value), _amount(amount))
        for value, amount in price.items()
    )
    return case((values.is_(None), _amount(0)), *each)


def _amount(price: float) -> ColumnElement[float]:
    return cast(literal(float(price)), Double)
