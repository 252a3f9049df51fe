"""Writes rows as CSV, JSON or Parquet, a chunk at a time."""

import codecs
import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, Protocol

from iosweep_model import PARAMETERS, SSD, DriveSpeed

if TYPE_CHECKING:
    import pyarrow

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_ROW_GROUP_ROWS = 50_000


class Rows(Protocol):
    @property
    def columns(self) -> Sequence[str]: ...

    @property
    def types(self) -> Mapping[str, type]: ...

    def chunks(self) -> Iterator[Sequence[Sequence[Any]]]: ...


def write_csv(rows: Rows, output: BinaryIO, *, mark_utf8: bool = False) -> None:
    """For spreadsheets: no cell is a formula, an absent value is empty, and SSD is not 0.

    Excel needs `mark_utf8` to read anything but ASCII. Many programs trip over the mark.
    """
    if mark_utf8:
        output.write(codecs.BOM_UTF8)
    for piece in csv_pieces(rows):
        output.write(piece)


def csv_pieces(rows: Rows) -> Iterator[bytes]:
    """The header, and then each chunk of rows."""
    spellings = {
        at: spell for at, name in enumerate(rows.columns) if (spell := _spelling(name, rows))
    }
    yield _csv_lines([rows.columns]).encode()
    for chunk in rows.chunks():
        columns = list(zip(*chunk, strict=True))
        for at, spell in spellings.items():
            spelled = {value: spell(value) for value in set(columns[at]) - {None}}
            columns[at] = tuple(map(spelled.get, columns[at]))
        yield _csv_lines(zip(*columns, strict=True)).encode()


def write_json(rows: Rows, output: BinaryIO) -> None:
    """A list, with one object on each line."""
    encode = json.JSONEncoder(allow_nan=False).encode
    separator = "\n"
    output.write(b"[")
    for chunk in rows.chunks():
        lines = (encode(dict(zip(rows.columns, row, strict=True))) for row in chunk)
        output.write((separator + ",\n".join(lines)).encode())
        separator = ",\n"
    output.write(b"\n]\n")


def write_parquet(rows: Rows, output: BinaryIO) -> None:
    import pyarrow
    import pyarrow.parquet

    schema = arrow_schema(rows)
    with pyarrow.parquet.ParquetWriter(output, schema, compression="zstd") as writer:
        group = []
        for batch in arrow_batches(rows):
            group.append(batch)
            if sum(map(len, group)) >= _ROW_GROUP_ROWS:
                writer.write_table(pyarrow.Table.from_batches(group))
                group = []
        if group:
            writer.write_table(pyarrow.Table.from_batches(group))


def arrow_schema(rows: Rows) -> "pyarrow.Schema":
    import pyarrow

    names = {bool: "bool", int: "int64", float: "float64", str: "string"}
    return pyarrow.schema([(name, names[rows.types[name]]) for name in rows.columns])


def arrow_batches(rows: Rows) -> Iterator["pyarrow.RecordBatch"]:
    import pyarrow

    schema = arrow_schema(rows)
    for chunk in rows.chunks():
        yield pyarrow.record_batch(list(zip(*chunk, strict=True)), schema=schema)


def _spelling(name: str, rows: Rows) -> Callable[[Any], object] | None:
    if isinstance(PARAMETERS.get(name), DriveSpeed):
        return lambda speed: "SSD" if speed == SSD else speed
    if rows.types[name] is bool:
        return lambda on: "true" if on else "false"
    if rows.types[name] is str:
        return lambda text: f"'{text}" if text.startswith(_FORMULA_STARTS) else text
    return None


def _csv_lines(rows: Iterable[Sequence[Any]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(rows)
    return lines.getvalue()
