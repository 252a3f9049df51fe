"""The outcomes of checks as one self-contained HTML page, with plots."""

import io
import re
from collections.abc import Mapping, Sequence
from html import escape

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from iosweep.analysis.validation.curves import Curve
from iosweep.analysis.validation.measurements import Study
from iosweep.analysis.validation.scoring import TOLERANCE_PCT, Outcome, Score
from iosweep_model import METRICS, MODEL_VERSION

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_DASHES = ("-", "--", ":", "-.")
_WIDE_RANGE = 12
_STYLE = """
body {font: 15px/1.45 system-ui, sans-serif; color: #1f2933}
body {max-width: 62rem; margin: 2rem auto; padding: 0 1rem}
h2 {margin: 2.5rem 0 0} svg {max-width: 100%; height: auto} p.source, td.note {color: #616e7c}
table {border-collapse: collapse; width: 100%; font-size: 14px}
td:not(.note) {white-space: nowrap}
th, td {text-align: left; padding: .25rem .6rem; border-bottom: 1px solid #e4e7eb}
.number {text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap}
tr.fails {background: #fdebe3}
"""


def html_report(
    studies: Sequence[Study], outcomes: Sequence[Outcome], curves: Mapping[str, Curve]
) -> str:
    """`curves` are by study, for those that have one."""
    held_out = [outcome for outcome in outcomes if outcome.check.role == "held_out"]
    parts = [
        "<!doctype html><html lang=en><meta charset=utf-8>",
        "<title>iosweep: the model against measurements</title>",
        f"<style>{_STYLE}</style><h1>The model against measurements</h1>",
        f"<p>Model {MODEL_VERSION}: {Score.of(outcomes)}.</p>",
    ]
    if held_out:
        parts.append(
            f"<p>A fitted check tests nothing. Of those held out: {Score.of(held_out)}.</p>"
        )
    parts.append(_error_plot(outcomes))
    for study in studies:
        parts.append(f"<h2>{escape(study.name)}</h2><p class=source>{escape(study.source)}</p>")
        if curve := curves.get(study.name):
            parts.append(
                f"<p>{escape(curve.description)} <code>iosweep run {curve.spec}</code> "
                f"draws it.</p>{_curve_plot(curve)}"
            )
        parts.append(_table([outcome for outcome in outcomes if outcome.check.study == study.name]))
    return "\n".join(parts)


def _table(outcomes: Sequence[Outcome]) -> str:
    rows = [
        "<tr><th>Check<th>Metric<th class=number>Measured<th class=number>Predicted"
        "<th class=number>Error<th>Verdict<th>Role<th>Note"
    ]
    for outcome in outcomes:
        check = outcome.check
        numbers = (outcome.expected_text, outcome.predicted_text, outcome.error_text)
        rows.append(
            f"<tr class='{outcome.verdict}'><td>{escape(check.id)}<td>{check.quantity}"
            + "".join(f"<td class=number>{text}" for text in numbers)
            + f"<td>{outcome.verdict}<td>{check.role.replace('_', ' ')}"
            + f"<td class=note>{escape(outcome.reason or check.published)}"
        )
    return f"<table>{''.join(rows)}</table>"


def _error_plot(outcomes: Sequence[Outcome]) -> str:
    values = [
        o
        for o in outcomes
        if o.check.value is not None and o.error_pct is not None and not o.check.doubtful
    ]
    if not values:
        return ""
    axes = _axes(height=1 + 0.17 * len(values))
    axes.axvspan(-TOLERANCE_PCT, TOLERANCE_PCT, color="#eef2f6", label=f"within {TOLERANCE_PCT} %")
    axes.axvline(0, color="#9aa5b1", linewidth=0.8)
    for is_fitted, label, marker in ((True, "fitted to", "o"), (False, "not fitted to", "D")):
        rows = [row for row, o in enumerate(values) if (o.check.role == "fitted") == is_fitted]
        if rows:
            errors = [values[row].error_pct or 0 for row in rows]
            axes.plot(
                errors, rows, marker, color=_COLOURS[not is_fitted], markersize=5, label=label
            )
    axes.set_yticks(
        range(len(values)), [o.check.name for o in values], fontsize=8, parse_math=False
    )
    axes.set(ylim=(len(values), -1), xlabel="error of the prediction (%)")
    return _svg(axes)


def _curve_plot(curve: Curve) -> str:
    axes = _axes(height=3.6)
    steps = list(curve.axis.values)
    for index, series in enumerate(curve.series):
        colour = _COLOURS[index % len(_COLOURS)]
        axes.plot(
            [steps.index(x) for x in series.x],
            series.y,
            _DASHES[index % len(_DASHES)],
            color=colour,
            label=series.label,
        )
        for x, check in series.measured:
            ends = [check.value] if check.range is None else list(check.range)
            shown = [end for end in ends if end is not None]
            marker = "o" if check.range is None else "_-"
            axes.plot(
                [steps.index(x)] * len(shown),
                shown,
                marker,
                color=colour,
                markersize=8,
                markeredgecolor="black",
            )
    if any(series.measured for series in curve.series):
        axes.plot([], [], "o", color="white", markeredgecolor="black", label="published")
    heights = [y for series in curve.series for y in series.y]
    if max(heights) > _WIDE_RANGE * min(heights):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
    else:
        axes.set_ylim(bottom=0)
    parameter = curve.axis.parameter
    axes.set_xticks(range(len(steps)), [parameter.display(step) for step in steps])
    axes.set(
        xlabel=_with_unit(parameter.name, parameter.unit),
        ylabel=_with_unit(curve.metric, METRICS[curve.metric].unit),
    )
    axes.grid(color="#e4e7eb")
    return _svg(axes)


def _with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def _axes(height: float) -> Axes:
    axes = Figure(figsize=(10, height), layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _svg(axes: Axes) -> str:
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize=9)
    figure, text = axes.get_figure(root=True), io.StringIO()
    assert figure is not None
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(text, format="svg")
    return re.sub(r"^.*?(?=<svg)|<metadata>.*?</metadata>", "", text.getvalue(), flags=re.S)
