"""A figure for each kind of answer."""

from collections.abc import Mapping
from typing import Any

from iosweep.formatting import settings_text
from iosweep_dashboards import widgets as w
from iosweep_dashboards.address import Address
from iosweep_dashboards.charts import Chart, Table
from iosweep_dashboards.figures import style

Document = Mapping[str, Any]


def sensitivity_chart(document: Document, _: Address) -> Chart:
    indices = document["indices"]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": [index["axis"] for index in indices],
            "x": [100 * max(index[key], 0) for index in indices],
            "error_x": {
                "array": [100 * index[f"{key}_ci95"] for index in indices],
                "visible": document["method"] == "sobol",
                "color": style.INK,
                "thickness": 1,
            },
            "hovertemplate": "%{x:.1f} %",
        }
        for key, name in (("first", "alone"), ("total", "with other axes"))
    ]
    figure = style.figure(
        bars,
        height=140 + 48 * len(indices),
        xaxis=style.axis(f"Share of the variance of {document['metric']} (%)"),
        yaxis=style.axis("", autorange="reversed"),
    )
    table = Table(list(indices[0]), [list(index.values()) for index in indices])
    return Chart("answer", "Each axis's share", figure, table)


def breakeven_chart(document: Document, address: Address) -> Chart:
    """Of one combination of the other axes, which the reader chooses."""
    labels = {str(at): settings_text(case["where"]) for at, case in enumerate(document["cases"])}
    chosen = address.choice("case", labels, "0")
    case, axis, between = document["cases"][int(chosen)], document["axis"], document["between"]
    options = [settings_text({between["name"]: value}) for value in between["values"]]
    along, *results = zip(*case["curve"], strict=True)
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": style.text(option),
            "x": along,
            "y": values,
            "marker": {"symbol": symbol, "size": 5},
        }
        for option, values, symbol in zip(options, results, style.SYMBOLS, strict=False)
    ]
    crossings = [each for each in document["crossings"] if each["where"] == case["where"]]
    tall = {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    band = {**tall, "type": "rect", "fillcolor": style.GRID, "line": {"width": 0}}
    rule = {**tall, "type": "line", "line": {"color": style.INK, "width": 1, "dash": "dot"}}
    is_log = style.is_log(value for values in results for value in values if value is not None)
    figure = style.figure(
        lines,
        xaxis=style.axis(style.titled(axis), log=document["log"]),
        yaxis=style.axis(style.titled(document["metric"]), log=is_log),
        shapes=[
            *({**band, "x0": each["low"], "x1": each["high"]} for each in crossings),
            *({**rule, "x0": each["at"], "x1": each["at"]} for each in crossings),
        ],
    )
    means = f"Means over {len(document['seeds'])} seeds."
    return Chart(
        "answer",
        f"{document['metric']} along {axis}",
        figure,
        Table([axis, *options], case["curve"]),
        notes=[f"{means} A dotted line is a crossing, in its interval." if crossings else means],
        lead=[w.controls(w.select("Case", "case", labels, chosen))] if len(labels) > 1 else [],
    )


def optimize_chart(document: Document, _: Address) -> Chart | None:
    """None where only one amount was aimed at."""
    names, points = document["plot"]["names"], document["plot"]["points"]
    if len(names) < 2:
        return None
    drawable = [point for point in points if None not in point]
    missed = {"color": style.MUTED, "symbol": "x-thin-open"}
    groups = [
        ("misses a target", [point for point in drawable if not point[2]], missed),
        (
            "meets the targets",
            [point for point in drawable if point[2]],
            {"color": style.PALETTE[0]},
        ),
        ("best", [[row.get(name) for name in names] for row in document["best"]], style.STAR),
    ]
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [point[0] for point in group],
            "y": [point[1] for point in group],
            "marker": marker,
        }
        for name, group, marker in groups
    ]
    traces[-1]["text"] = [
        style.text(settings_text(each["settings"])) for each in document["confirmations"]
    ]
    x, y = (
        style.axis(style.titled(name), log=style.is_log(point[at] for point in drawable))
        for at, name in enumerate(names)
    )
    shown = f"{len(drawable):,} of the {document['tried']:,} configurations tried are drawn."
    return Chart(
        "answer",
        "What was tried",
        style.figure(traces, xaxis=x, yaxis=y),
        Table([*names, "meets_targets"], points),
        notes=[shown] if len(drawable) < document["tried"] else [],
    )
