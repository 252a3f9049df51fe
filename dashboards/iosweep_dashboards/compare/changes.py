"""A metric's change, coloured and worded by whether it is for the better."""

from dash import html

from iosweep.analysis.comparison import change_pct
from iosweep.analysis.selection import better
from iosweep.formatting import display
from iosweep_dashboards.visit import Content

NO_CHANGE = html.Span(className="change")  # keeps a column in line


def verdict(metric: str, before: float, after: float) -> str:
    """`better`, `worse`, or nothing where neither is."""
    if before == after or better(metric) is None:
        return ""
    return "better" if (after > before) == (better(metric) == "higher") else "worse"


def signed_pct(pct: float) -> str:
    digits = 0 if abs(pct) >= 100 else 1 if abs(pct) >= 0.1 else 2
    return f"{pct:+,.{digits}f} %".replace("-", "\N{MINUS SIGN}")


def change(metric: str, before: object, after: object) -> Content:
    """Empty unless both are numbers."""
    if not (isinstance(before, int | float) and isinstance(after, int | float)):
        return NO_CHANGE
    pct, word = change_pct(before, after), verdict(metric, before, after)
    text = "same" if before == after else "from 0" if pct is None else signed_pct(pct)
    return html.Span(f"{text} {word}".rstrip(), className=f"change {word}".rstrip())


def with_change(metric: str, before: object, after: float | str | None) -> Content:
    return html.Span([display(metric, after), change(metric, before, after)])
