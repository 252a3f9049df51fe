"""How far to trust a point."""

from collections.abc import Mapping

from dash import html

from iosweep.formatting import number
from iosweep_dashboards import widgets as w
from iosweep_dashboards.visit import Content
from iosweep_model import Result, Value

EVIDENCE: dict[Value | None, tuple[w.Tone, str]] = {
    "validated": ("good", "Near a published measurement that tests the model."),
    "fitted": ("busy", "Near a published measurement, but one that the model was calibrated on."),
    "extrapolated": (
        "warn",
        "No published measurement is near. Trust directions and ratios more than absolute "
        "values, and measure before you buy.",
    ),
}


def trust_card(metrics: Mapping[str, Value], result: Result | None) -> Content:
    """`result` is the same point simulated again, if it could be."""
    lines: list[Content] = []
    if (evidence := metrics.get("evidence")) in EVIDENCE:
        tone, meaning = EVIDENCE[evidence]
        lines.append(html.P([w.badge(str(evidence), tone), " ", meaning]))
    if precision := metrics.get("precision_reached_pct"):
        noise = f"±{number(float(precision), 2)} %"
        lines.append(html.P(f"The simulation's own noise is {noise} of the main rate, at 95 %."))
    if metrics.get("saturated"):
        lines.append(w.notice("Arrivals exceed capacity, so there are no response times."))
    lines += [w.notice(note, "plain") for note in (result.notes if result else ())]
    return w.card(
        "How far to trust it", *lines, actions=[w.link("Validation", "/validation", "button")]
    )
