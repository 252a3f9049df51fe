"""A comparison as people read it."""

from collections.abc import Sequence
from typing import Any

from iosweep.analysis.changes import Change, Changes
from iosweep.analysis.comparison import Comparison
from iosweep.cli import output
from iosweep.formatting import ABSENT, counted, display


def print_comparison(comparison: Comparison, changes: Changes) -> None:
    a, b = comparison.a.title, comparison.b.title
    output.heading(f"From {a} (A) to {b} (B): {counted(changes.matched, 'pair')} of points")
    if changes.only_a or changes.only_b:
        print(f"Unpaired: {changes.only_a:,} only in A, {changes.only_b:,} only in B")
    differences = [
        f"{name} {display(name, first)} -> {display(name, second)}"
        for name, (first, second) in comparison.differences().items()
    ]
    if differences:
        print(output.printable(f"Parameters: {', '.join(differences)}"))
    print()
    headers = ["metric", "mean change", "least", "greatest", "better", "worse", "same", "one-sided"]
    shown = len(headers) - (not any(change.one_sided for change in changes.by_metric))
    output.print_table(headers[:shown], (_summary(change)[:shown] for change in changes.by_metric))
    print()
    is_cut = len(changes.largest) < changes.matched
    output.print_table(
        [*comparison.keys, *comparison.metrics],
        [_pair(comparison, row) for row in changes.largest],
        title=f"The {counted(len(changes.largest), 'pair')} that changed most" if is_cut else "",
    )


def _summary(change: Change) -> list[str]:
    summary = change.summary()
    return [
        change.metric,
        *(_percent(summary[key]) for key in ("mean_pct", "min_pct", "max_pct")),
        *(display(key, summary[key]) for key in ("better", "worse", "same", "one_sided")),
    ]


def _pair(comparison: Comparison, row: Sequence[Any]) -> list[str]:
    cells = [display(name, value) for name, value in zip(comparison.keys, row, strict=False)]
    values = row[len(cells) :]
    for at, metric in enumerate(comparison.metrics):
        a, b, change = values[3 * at : 3 * at + 3]
        cells.append(f"{display(metric, a)} -> {display(metric, b)} {_percent(change):>8}")
    return cells


def _percent(change: float | None) -> str:
    return ABSENT if change is None else f"{change:+,.1f} %"
