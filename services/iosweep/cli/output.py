"""Results on standard output, for people or as JSON; everything else on standard error."""

import errno
import json
import math
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import PurePath
from typing import TYPE_CHECKING
from uuid import UUID

import typer

from iosweep.formatting import ABSENT

if TYPE_CHECKING:
    from iosweep.analysis.text_table import TextTable

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMERIC = re.compile(r"[+-]?\d")
_GAP = "  "
_NARROWEST_WRAP = 30


def print_json(document: object) -> None:
    """Strict JSON: NaN and infinities are null, and times are ISO 8601."""
    print(json.dumps(_plain(document), indent=2, allow_nan=False))


def print_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    title: str = "",
    wrap_last: bool = False,
) -> None:
    """Columns of plain text, numbers to the right. No cell is ever cut short.

    With no `headers` there is no header line. `wrap_last` folds prose in the last column to fit
    the terminal.
    """
    body = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    lines = [[printable(header) for header in headers], *body] if headers else body
    if title:
        heading(title)
    if not lines:
        return
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    align = [
        str.rjust if _is_numeric([row[at] for row in body]) else str.ljust
        for at in range(len(widths))
    ]
    if wrap_last:
        align[-1] = str.ljust
    indent = sum(widths[:-1]) + len(_GAP) * (len(widths) - 1)
    for at, line in enumerate(lines):
        cells = [pad(cell, width) for pad, cell, width in zip(align, line, widths, strict=True)]
        if wrap_last and sys.stdout.isatty():
            room = max(shutil.get_terminal_size().columns - indent, _NARROWEST_WRAP)
            cells[-1] = ("\n" + " " * indent).join(textwrap.wrap(line[-1], room))
        text = _GAP.join(cells).rstrip()
        if headers and at == 0:
            typer.secho(text, bold=True)
        else:
            print(text)


def heading(text: str) -> None:
    """A line of the results that stands out."""
    typer.secho(printable(text), bold=True)


def print_answer(sentences: Sequence[str], tables: Iterable["TextTable"]) -> None:
    """Its first sentence stands out."""
    heading(sentences[0])
    for sentence in sentences[1:]:
        print(printable(sentence))
    for table in tables:
        print()
        print_table(table.headers, table.rows, title=table.title)


def note(message: str) -> None:
    """Progress, or what to do next."""
    print(printable(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    """Something that the user should know, which does not stop the command."""
    note(f"Warning: {message}")


def error(message: str) -> None:
    """Why the command failed."""
    note(f"Error: {message}")


@contextmanager
def unless_unread() -> Iterator[None]:
    """For a summary of finished work: a closed pipe or terminal must not change its verdict."""
    try:
        yield
        sys.stdout.flush()
    except OSError as failure:
        if failure.errno not in (errno.EPIPE, errno.EIO):
            raise
        discard_unwritten()


def discard_unwritten() -> None:
    """If output cannot be written, keep the interpreter from trying again, noisily, as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot drive the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def _is_numeric(cells: Sequence[str]) -> bool:
    """Most of the column starts with a digit: a column of drive speeds also holds 'SSD'."""
    present = [cell for cell in cells if cell not in ("", ABSENT)]
    return 2 * sum(bool(_NUMERIC.match(cell)) for cell in present) > len(present)


def _plain(value: object) -> object:
    match value:
        case float() if not math.isfinite(value):
            return None
        case Mapping():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case date():
            return value.isoformat()
        case UUID() | PurePath():
            return str(value)
    return value
