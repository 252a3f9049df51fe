"""The tables of an .xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from iosweep.importers.reading import Reading
from iosweep.importers.source import MAX_SIZE_MB
from iosweep.importers.table import Cells, IsHeader, Table, table_of
from iosweep_model import InputError

MAX_CELLS = 1_000_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(path: Path) -> bool:
    """By content. A pipe is left unread, to be taken as text."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(4) in (_ZIP, _OLD_EXCEL)
    except OSError:
        return False


def workbook_tables(path: Path, is_header: IsHeader, reading: Reading) -> Iterator[Table]:
    """One for each sheet that has a header."""
    for title, rows in _sheets(path).items():
        width = max((len(cells) for _, cells in rows), default=0)
        if width * len(rows) > MAX_CELLS:
            raise _too_many_cells(path)
        padded = ((place, cells + [""] * (width - len(cells))) for place, cells in rows)
        if table := table_of(padded, is_header, ".", reading):
            yield table
        elif rows:
            reading.leave_out(f"{path}[{title}]", "a sheet with no header that is known")


def _sheets(path: Path) -> dict[str, list[Cells]]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which are not read
            return _read(path)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it raise
        cause = f"{error!r} {error.__cause__!r}"
        problem = "declares XML entities, and none are allowed" if "Forbidden" in cause else None
        raise InputError(
            f"{path}: {problem or 'is not a readable .xlsx workbook'}. Save it as .xlsx or CSV."
        ) from None


def _read(path: Path) -> dict[str, list[Cells]]:
    from openpyxl import load_workbook

    limit = MAX_SIZE_MB * 2**20
    if path.stat().st_size > limit:
        raise InputError(f"{path}: is larger than the limit of {MAX_SIZE_MB} MB.")
    content = path.read_bytes()
    # zipfile yields no more of a part than the size that its entry declares.
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > limit:
        raise InputError(f"{path}: unpacks to more than the limit of {MAX_SIZE_MB} MB.")
    values, formulas = (
        load_workbook(io.BytesIO(content), read_only=True, data_only=only, keep_links=False)
        for only in (True, False)
    )
    sheets: dict[str, list[Cells]] = {}
    cells_read = 0
    pair: Any
    for pair in zip(values.worksheets, formulas.worksheets, strict=True):
        for sheet in pair:
            sheet.reset_dimensions()  # some programs declare them wrongly
        rows = sheets[pair[0].title] = []
        for number, both in enumerate(zip(*(sheet.rows for sheet in pair), strict=True), 1):
            cells_read += len(both[0]) + 1
            if cells_read > MAX_CELLS:
                raise _too_many_cells(path)
            place = f"{path}[{pair[0].title}]:{number}"
            cells = [_text(cell, entry, place) for cell, entry in zip(*both, strict=True)]
            if any(cells):
                rows.append((place, cells))
    return sheets


def _too_many_cells(path: Path) -> InputError:
    return InputError(f"{path}: has more than the limit of {MAX_CELLS:,} cells.")


def _text(cell: Any, entry: Any, place: str) -> str:
    if cell.value is None:
        if entry.data_type == "f" and cell.data_type != "str":
            raise InputError(
                f"{place}: the formula in {entry.coordinate} has no saved result. "
                "Open the workbook in a spreadsheet program, and save it again."
            )
        return ""
    if type(cell.value) in (int, float) and "%" in cell.number_format:
        return f"{cell.value * 100:.12e}%"
    # With an exponent, 1.234 cannot be taken for a thousand and more.
    is_fraction = isinstance(cell.value, float) and not cell.value.is_integer()
    return f"{cell.value:.15e}" if is_fraction else str(cell.value).strip()
