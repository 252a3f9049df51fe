"""Counting and indexing a grid from which combinations are left out, without listing it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

# For each dimension that it names, the positions that it matches.
Rule = Mapping[int, Set[int]]

_MAX_BRANCHES = 500_000


class TooIntricateError(Exception):
    """The rules overlap in more ways than can be counted quickly."""


@dataclass(slots=True)
class _Subgrid:
    """What remains once the outer positions are chosen.

    Each run is a stretch of positions in the next dimension that all lead to the same subgrid, and
    `starts` holds the index of its first point.
    """

    count: int = 0
    starts: list[int] = field(default_factory=list)
    runs: list[tuple[int, "_Subgrid"]] = field(default_factory=list)


class Grid:
    """Every combination of positions that no rule matches, with the last dimension innermost.

    Outer positions matter to the inner ones only through the rules that they still match, so
    subgrids are shared by that set, held as a bit mask. The size follows the rules, not the grid.
    """

    def __init__(self, sizes: Sequence[int], rules: Sequence[Rule] = ()) -> None:
        self.sizes = sizes
        self.rules = rules
        self._stretches = [self._stretches_of(dimension) for dimension in range(len(sizes))]
        self._decided = [
            sum(1 << bit for bit, rule in enumerate(rules) if max(rule) == dimension)
            for dimension in range(len(sizes))
        ]
        self._subgrids: dict[tuple[int, str], _Subgrid] = {}
        self._branches = 0
        self._root = self._subgrid(0, (1 << len(rules)) - 1)
        self.count = self._root.count

    def row(self, index: int) -> list[int]:
        """The position in each dimension of the point with this index."""
        row = []
        subgrid = self._root
        while subgrid.runs:
            run = bisect_right(subgrid.starts, index) - 1
            index -= subgrid.starts[run]
            first, subgrid = subgrid.runs[run]
            along, index = divmod(index, subgrid.count)
            row.append(first + along)
        return row

    def _stretches_of(self, dimension: int) -> list[tuple[int, int, int]]:
        """Its positions as (first, length, rules that they match), in order."""
        indifferent = 0
        named: dict[int, int] = {}
        for bit, rule in enumerate(self.rules):
            indifferent |= (dimension not in rule) << bit
            for position in rule.get(dimension, ()):
                named[position] = named.get(position, 0) | 1 << bit
        stretches = []
        first = 0
        for position in sorted(named):
            stretches.append((first, position - first, indifferent))
            stretches.append((position, 1, indifferent | named[position]))
            first = position + 1
        stretches.append((first, self.sizes[dimension] - first, indifferent))
        return [stretch for stretch in stretches if stretch[1]]

    def _subgrid(self, dimension: int, matching: int) -> _Subgrid:
        if dimension == len(self.sizes):
            return _Subgrid(count=1)
        key = dimension, hex(matching)  # long integers with few bits set have few distinct hashes
        if key in self._subgrids:
            return self._subgrids[key]
        self._branches += len(self._stretches[dimension])
        if self._branches > _MAX_BRANCHES:
            raise TooIntricateError
        subgrid = self._subgrids[key] = _Subgrid()
        for first, length, matched in self._stretches[dimension]:
            if matching & matched & self._decided[dimension]:
                continue
            inner = self._subgrid(dimension + 1, matching & matched)
            if inner.count:
                subgrid.starts.append(subgrid.count)
                subgrid.runs.append((first, inner))
                subgrid.count += length * inner.count
        return subgrid
