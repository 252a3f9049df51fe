"""The model's curves, with the published measurements on them."""

import threading
from collections.abc import Sequence
from functools import cache

from dash import html

from iosweep.analysis.levels import Levels
from iosweep.analysis.validation import (
    TOLERANCE_PCT,
    Curve,
    Outcome,
    Score,
    Study,
    curve_of,
    predict,
    published,
)
from iosweep.analysis.validation.curves import Series
from iosweep.formatting import counted
from iosweep_dashboards import widgets as w
from iosweep_dashboards.address import href
from iosweep_dashboards.charts import Chart, Table, chart, downloadable
from iosweep_dashboards.figures import style
from iosweep_dashboards.figures.scales import Scale
from iosweep_dashboards.visit import Content, Page, Visit
from iosweep_model import MODEL_VERSION

_ONE_AT_A_TIME = threading.Lock()
_MOST_LEVELS = 1000
_DASHES = ("solid", "dash", "dot", "dashdot")
_TONES: dict[str, w.Tone] = {"holds": "good", "fails": "bad"}
_COLUMNS = ("check", "quantity", "published", "predicted", "error_pct", "verdict", "role")


def page(visit: Visit) -> Page:
    studies = {study.name: study for study in published()}
    study = studies[visit.address.choice("study", studies, next(iter(studies)))]
    with _ONE_AT_A_TIME:
        outcomes, curve = _simulated(study.name)
    links = {name: href("/validation", study=name) for name in studies}
    main = [
        _scores(outcomes),
        chart(visit, _chart(study, curve)) if curve else None,
        _checks(visit, outcomes),
    ]
    menu = w.card("Studies", w.tabs("Studies", links, study.name), w.command("iosweep validate"))
    about = f"Model {MODEL_VERSION} against published measurements, simulated by this server."
    body = html.Div(
        [html.Div(menu, className="menu"), html.Div(main, className="stack")], className="beside"
    )
    return Page(f"Validation: {study.name}", [w.heading("Validation", about), body])


@cache
def _simulated(name: str) -> tuple[list[Outcome], Curve | None]:
    (study,) = (each for each in published() if each.name == name)
    return predict(study.checks), curve_of(study) if study.curve else None


def _scores(outcomes: Sequence[Outcome]) -> Content:
    def held(role: str) -> str:
        scored = [each for each in outcomes if each.check.role == role and not each.check.doubtful]
        return f"{sum(each.holds for each in scored)} of {len(scored)} hold" if scored else "none"

    tiles: list[tuple[str, Content, Content]] = [
        ("Checks held out of the fit", held("held_out"), "These test the model."),
        ("Checks that it was fitted to", held("fitted"), "These only calibrate it."),
    ]
    score = Score.of(outcomes)
    if score.median_error_pct is not None:
        worst = f"worst {score.worst_error_pct:.1f} %, over {counted(score.values, 'value')}"
        tiles.append(("Median error, fitted included", f"{score.median_error_pct:.1f} %", worst))
    return w.tiles(tiles)


def _chart(study: Study, curve: Curve) -> Chart:
    scale, traces = Scale(Levels.of(curve.axis, _MOST_LEVELS)), []
    for at, series in enumerate(curve.series):
        traces += _traces(scale, series, at)
    log = style.is_log(y for series in curve.series for y in series.y)
    yaxis = style.axis(style.titled(curve.metric), log=log, rangemode="tozero")
    rows = [
        (each.label, x, y) for each in curve.series for x, y in zip(each.x, each.y, strict=True)
    ]
    key = (
        "Lines are the model. A circle is a published figure that it was fitted to, a diamond one "
        "that was held out, and a bar a published range."
    )
    if not any(series.measured for series in curve.series):
        key = "Lines are the model. No published figure lies on them: see the checks below."
    return Chart(
        "study",
        study.name,
        style.figure(traces, xaxis=scale.axis(), yaxis=yaxis),
        Table(("series", curve.axis.name, curve.metric), rows),
        lead=[w.note(curve.description)],
        notes=[key, f"Source: {study.source}."],
    )


def _traces(scale: Scale, series: Series, index: int) -> list[style.Trace]:
    colour, positions = style.PALETTE[index % len(style.PALETTE)], scale.positions
    shared = {"type": "scatter", "name": series.label, "legendgroup": series.label}
    line = sorted(
        (positions[scale.levels.index(x)], y) for x, y in zip(series.x, series.y, strict=True)
    )
    model = {
        "x": [x for x, _ in line],
        "y": [style.short(y) for _, y in line],
        "mode": "lines+markers",
        "marker": {"size": 4},
        "line": {"color": colour, "width": 2, "dash": _DASHES[index % len(_DASHES)]},
        "hovertemplate": "model: <b>%{y:,.4~r}</b>",
    }
    traces: list[style.Trace] = [shared | model]
    for x, check in series.measured:
        ends = [end for end in check.range or (check.value,) if end is not None]
        symbol = "line-ew" if check.range else "circle" if check.role == "fitted" else "diamond"
        outline = {
            "color": colour if check.range else style.INK,
            "width": 2 if check.range else 1.2,
        }
        point = {
            "x": [positions[scale.levels.index(x)]] * len(ends),
            "y": ends,
            "mode": "lines+markers",
            "line": {"color": colour, "width": 2},
            "marker": {"symbol": symbol, "size": 12, "color": colour, "line": outline},
            "showlegend": False,
            "hovertemplate": f"published, {check.role.replace('_', ' ')}: <b>%{{y:,.4~r}}</b>",
        }
        traces.append(shared | point)
    return traces


def _remark(outcome: Outcome) -> str:
    words = outcome.check.published
    return outcome.reason or (words and f"published as: {words}")


def _checks(visit: Visit, outcomes: Sequence[Outcome]) -> Content:
    lines: list[list[Content]] = [
        [
            html.Div([each.check.id, html.Small(_remark(each))], className="named"),
            style.titled(each.check.quantity),
            *(each.expected_text, each.predicted_text, each.error_text),
            w.badge(each.verdict, _TONES.get(each.verdict, "plain")),
            each.check.role.replace("_", " "),
        ]
        for each in outcomes
    ]
    rows = [
        (
            o.check.name,
            o.check.quantity,
            o.expected_text,
            o.predicted,
            o.error_pct,
            o.verdict,
            o.check.role,
        )
        for o in outcomes
    ]
    headers = ("Check", "Quantity", "Published", "Model", "Error", "Verdict", "Role")
    return w.card(
        "Checks",
        w.table(headers, lines, words=2),
        w.note(f"A value holds within {TOLERANCE_PCT} %, and a range if the model lies inside it."),
        actions=[downloadable(visit, "checks", Table(_COLUMNS, rows))],
    )
