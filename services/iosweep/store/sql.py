"""Types and expressions that mean the same in SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    DateTime,
    Dialect,
    Double,
    Table,
    Text,
    TypeDecorator,
    literal_column,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class Instant(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no time zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


class AnyText(TypeDecorator[str]):
    """Text from anywhere, with what a database would refuse spelled out."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\\x00").encode(errors="backslashreplace").decode()


class _Clock(FunctionElement[datetime]):
    type = Instant()
    inherit_cache = True


class Hex8(FunctionElement[str]):
    """An integer as eight hexadecimal digits."""

    type = Text()
    inherit_cache = True


class Bytewise(FunctionElement[str]):
    """Text that sorts as in Python, whatever the database's locale."""

    type = Text()
    inherit_cache = True


class FifteenDigits(FunctionElement[float]):
    """A number without the binary residue of a product such as 0.1 * 3."""

    type = Double()
    inherit_cache = True


def now(plus_s: float = 0) -> ColumnElement[datetime]:
    """The database's clock, on which all hosts agree."""
    return _Clock(literal_column(repr(float(plus_s))))


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes ON CONFLICT."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    return postgresql.insert(table)


def _spell(function: type[FunctionElement[Any]], **templates: str) -> None:
    def compile_for_dialect(element: FunctionElement[Any], compiler: SQLCompiler, **kw: Any) -> str:
        return templates[compiler.dialect.name].format(compiler.process(element.clauses, **kw))

    compiles(function, *templates)(compile_for_dialect)


_spell(
    _Clock,
    postgresql="(clock_timestamp() + {} * interval '1 second')",
    sqlite="strftime('%Y-%m-%d %H:%M:%f', 'now', {} || ' seconds')",
)
_spell(FifteenDigits, postgresql="({})::numeric::float8", sqlite="fifteen_digits({})")
_spell(Hex8, postgresql="lpad(to_hex({}), 8, '0')", sqlite="printf('%08x', {})")
_spell(Bytewise, postgresql='({} COLLATE "C")', sqlite="{}")
