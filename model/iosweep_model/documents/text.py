"""The text of a file, however an editor saved it."""

import codecs
from pathlib import Path

from iosweep_model.errors import InputError

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NO_BREAK_SPACE = "\xa0"
_DOS_END_OF_FILE = "\x1a"


def read_text(path: Path, limit_mb: int) -> str:
    """The file's text with plain spaces and line ends. Nothing past the limit is read."""
    limit = limit_mb * 2**20
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(content) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit_mb} MB.")
    try:
        text = _decode(content)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path}: is not a text file. Save it as plain text, in UTF-8.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    return lines.replace(_NO_BREAK_SPACE, " ").rstrip(_DOS_END_OF_FILE)


def _decode(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return content.decode(encoding)
    if b"\0" in content[:2]:
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252")
