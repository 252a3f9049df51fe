"""A small YAML file read with the line of every key, and with scalars left as they were typed."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from iosweep_model.errors import InputError

MOST_BYTES = 1_000_000
_MOST_NODES = 200_000
_MOST_DEPTH = 12
_NULLS = ("", "~", "null")


class Table(dict[str, Any]):
    """A mapping that can say where each of its keys stands."""

    def __init__(self, file: str, line: int) -> None:
        super().__init__()
        self.file = file
        self.line = line
        self.lines: dict[str, int] = {}

    def error(self, key: str, problem: str) -> InputError:
        """To raise for a wrong or missing `key`."""
        return InputError(f"{self.file}:{self.lines.get(key, self.line)}: {key}: {problem}")

    def table(self, key: str) -> "Table":
        """The mapping under `key`; an empty one if there is none."""
        value = self.get(key)
        if value is None:
            return Table(self.file, self.line)
        if not isinstance(value, Table):
            raise self.error(key, "expected names with values.")
        return value


def read_table(path: Path, shown_as: str) -> Table:
    """The file's top mapping. Scalars are text, or None, for their declared types to interpret."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{shown_as}: {error.strerror}.") from None
    if len(content) > MOST_BYTES:
        raise InputError(f"{shown_as}: larger than the limit of {MOST_BYTES:,} bytes.")
    text = _decoded(content)
    try:
        # The C parser recurses on nesting, so it only gets files that cannot nest deeply.
        is_shallow = _deepest_nesting(text) <= _MOST_DEPTH
        root = yaml.compose(text, _FAST_LOADER) if is_shallow else None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{shown_as}:{mark.line + 1}" if mark else shown_as
        problem = getattr(error, "problem", None) or getattr(error, "reason", "unreadable")
        raise InputError(f"{place}: not valid YAML: {problem}.") from None
    if not isinstance(root, yaml.MappingNode):
        raise InputError(
            f"{shown_as}: expected names with values, nested {_MOST_DEPTH} deep at most."
        )
    table: Table = _built(root, shown_as, iter(range(_MOST_NODES)), 0)
    return table


_FAST_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _decoded(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def _deepest_nesting(text: str) -> int:
    depth = 0
    for event in yaml.parse(text, _FAST_LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
            event, yaml.CollectionEndEvent
        )
        if depth > _MOST_DEPTH:
            break
    return depth


def _built(node: yaml.Node, file: str, budget: Iterator[int], depth: int) -> Any:
    line = node.start_mark.line + 1
    if next(budget, None) is None or depth > _MOST_DEPTH:
        raise InputError(f"{file}:{line}: aliases expand to more than {_MOST_NODES:,} values.")
    if isinstance(node, yaml.SequenceNode):
        return [_built(item, file, budget, depth + 1) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        return None if node.value in _NULLS else node.value
    table = Table(file, line)
    for key_node, value_node in node.value:
        key, key_line = str(key_node.value).strip().lower()[:100], key_node.start_mark.line + 1
        if key in table:
            raise InputError(f"{file}:{key_line}: {key}: already given on line {table.lines[key]}.")
        table[key], table.lines[key] = _built(value_node, file, budget, depth + 1), key_line
    return table
