"""A comparison as people read it."""

from collections.abc import Sequence
from typing import Any

from iosweep.analysis.changes import Changes
from iosweep.analysis.comparison import Comparison
from iosweep.cli import output
from iosweep.formatting import ABSENT, counted, display

_PERCENTAGES = {"mean_pct": "mean change", "min_pct": "least", "max_pct": "greatest"}
_RARE_COUNTS = {"too_close": "too close", "one_sided": "one-sided"}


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
    _print_summaries(changes)
    print()
    is_cut = len(changes.largest) < changes.matched
    output.print_table(
        [*comparison.keys, *comparison.metrics],
        [_pair(comparison, row) for row in changes.largest],
        title=f"The {counted(len(changes.largest), 'pair')} that changed most" if is_cut else "",
    )


def _print_summaries(changes: Changes) -> None:
    summaries = {change.metric: change.summary() for change in changes.by_metric}
    rare = [key for key in _RARE_COUNTS if any(each[key] for each in summaries.values())]
    counts = ["better", "worse", "same", *rare]
    output.print_table(
        ["metric", *_PERCENTAGES.values(), *(_RARE_COUNTS.get(key, key) for key in counts)],
        (
            [
                metric,
                *(_percent(summary[key]) for key in _PERCENTAGES),
                *(display(key, summary[key]) for key in counts),
            ]
            for metric, summary in summaries.items()
        ),
    )
    if "too_close" in rare:
        print("Too close: within the points' precision. A lower precision_pct tells them apart.")


def _pair(comparison: Comparison, row: Sequence[Any]) -> list[str]:
    cells = [display(name, value) for name, value in zip(comparison.keys, row, strict=False)]
    values = row[len(cells) :]
    for at, metric in enumerate(comparison.metrics):
        a, b, change = values[3 * at : 3 * at + 3]
        cells.append(f"{display(metric, a)} -> {display(metric, b)} {_percent(change):>8}")
    return cells


def _percent(change: float | None) -> str:
    return ABSENT if change is None else f"{change:+,.1f} %"
