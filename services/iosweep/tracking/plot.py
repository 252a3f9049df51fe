"""A sweep's effects as one SVG picture: a row for each metric, and a column for each axis.

Matplotlib would add seconds to every sweep, however small, for a grid of lines.
"""

import math
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from iosweep.formatting import counted
from iosweep.spec import Axis
from iosweep.tracking.effects import Effects, Level
from iosweep.tracking.runs import short_value
from iosweep.tracking.scale import Scale
from iosweep_model import METRICS, PARAMETERS

_INK, _FAINT, _GRID, _BLUE = "#1f2933", "#616e7c", "#e4e7eb", "#0072b2"
_LEFT, _TOP, _RIGHT, _BOTTOM = 64, 92, 20, 20
_PLOT_WIDTH, _WIDEST_PANEL, _PANEL_HEIGHT = 1080, 540, 120
_COLUMN_GAP, _ROW_GAP, _INSET = 20, 58, 20
_CHARACTER_WIDTH = 6.5


def effects_svg(title: str, effects: Effects) -> bytes:
    columns = len(effects.axes)
    panel_width = min(_WIDEST_PANEL, (_PLOT_WIDTH - _COLUMN_GAP * (columns - 1)) / columns)
    width = round(_LEFT + columns * (panel_width + _COLUMN_GAP) - _COLUMN_GAP + _RIGHT)
    height = _TOP + len(effects.metrics) * (_PANEL_HEIGHT + _ROW_GAP)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    svg.attrib |= _attributes(width=width, height=height, font_family="sans-serif", font_size=11)
    _add(svg, "rect", width=width, height=height, fill="white")
    _add(svg, "text", title, x=_BOTTOM, y=30, fill=_INK, font_size=17, font_weight="bold")
    _add(svg, "text", _legend(effects), x=_BOTTOM, y=50, fill=_FAINT, font_size=12)

    for row, metric in enumerate(effects.metrics):
        top = _TOP + row * (_PANEL_HEIGHT + _ROW_GAP)
        shown = [level for axis in effects.axes for level in effects.levels[metric, axis.name]]
        scale = Scale.around(min(lv.low for lv in shown), max(lv.high for lv in shown))
        heading = _add(svg, "text", metric, x=_BOTTOM, y=top - 12, fill=_INK, font_size=13)
        heading.set("font-weight", "bold")
        _add(heading, "tspan", _remarks(metric, scale), dx=8, fill=_FAINT, font_weight="normal")
        for tick in scale.ticks:
            y = top + _height(scale, tick) + 4
            _add(svg, "text", f"{tick:,.10g}", x=_LEFT - 6, y=y, fill=_FAINT, text_anchor="end")
        for column, axis in enumerate(effects.axes):
            left = _LEFT + column * (panel_width + _COLUMN_GAP)
            panel = _add(svg, "g", transform=f"translate({left:.1f} {top})")
            _draw_panel(panel, panel_width, axis, effects.levels[metric, axis.name], scale)
            if row == len(effects.metrics) - 1:
                centre = {"x": panel_width / 2, "y": _PANEL_HEIGHT + 38, "text_anchor": "middle"}
                _add(panel, "text", axis.name, fill=_INK, font_size=13, **centre)
    return bytes(tostring(svg, encoding="utf-8"))


def _legend(effects: Effects) -> str:
    points = counted(effects.out_of, "point")
    if effects.points < effects.out_of:
        points = f"A sample of {effects.points:,} of {points}"
    if all(level.low == level.high for levels in effects.levels.values() for level in levels):
        return f"{points}."
    return f"{points}. Median, and 10th to 90th percentile, over the other axes."


def _remarks(metric: str, scale: Scale) -> str:
    declared = METRICS[metric]
    better = declared.better and f"{declared.better} is better"
    return ", ".join(filter(None, (declared.unit, better, "log scale" if scale.log else "")))


def _draw_panel(
    panel: Element, width: float, axis: Axis, levels: Sequence[Level], scale: Scale
) -> None:
    for tick in scale.ticks:
        y = _height(scale, tick)
        _add(panel, "line", x1=0, x2=width, y1=y, y2=y, stroke=_GRID)
    if not levels:
        return
    # SSD is no spindle speed, so drives stand side by side, as words do, with no line between.
    is_scale = PARAMETERS[axis.name].type in (int, float) and axis.name != "disk_rpm"
    is_scale &= len(levels) > 1
    if is_scale:
        xs = [_INSET + share * (width - 2 * _INSET) for share in _spread(axis, levels)]
        lows, medians, highs = (
            [
                f"{x:.1f},{_height(scale, getattr(lv, part)):.1f}"
                for x, lv in zip(xs, levels, strict=True)
            ]
            for part in ("low", "median", "high")
        )
        _add(panel, "polygon", points=" ".join(lows + highs[::-1]), fill=_BLUE, opacity="0.16")
        _add(panel, "polyline", points=" ".join(medians), fill="none", stroke=_BLUE, stroke_width=2)
    else:
        xs = [width * (at + 0.5) / len(levels) for at in range(len(levels))]

    free_from = -math.inf
    for x, level in zip(xs, levels, strict=True):
        if not is_scale:
            ends = {"y1": _height(scale, level.low), "y2": _height(scale, level.high)}
            _add(panel, "line", x1=x, x2=x, stroke=_BLUE, stroke_width=12, opacity="0.16", **ends)
        _add(panel, "circle", cx=x, cy=_height(scale, level.median), r=3, fill=_BLUE)
        label = short_value(axis.name, level.at)
        half = len(label) * _CHARACTER_WIDTH / 2
        if x - half >= free_from:
            _add(panel, "text", label, x=x, y=_PANEL_HEIGHT + 16, fill=_FAINT, text_anchor="middle")
            free_from = x + half + 4


def _spread(axis: Axis, levels: Sequence[Level]) -> list[float]:
    """Each level's place along the axis, from 0 to 1."""
    values = [float(level.at) for level in levels]
    if values[0] > 0 and (axis.log or values[-1] >= 100 * values[0]):
        values = [math.log(value) for value in values]
    return [(value - values[0]) / (values[-1] - values[0] or 1) for value in values]


def _height(scale: Scale, value: float) -> float:
    return _PANEL_HEIGHT * (1 - scale.share(value))


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    element = SubElement(parent, tag, _attributes(**attributes))
    element.text = text
    return element


def _attributes(**attributes: object) -> dict[str, str]:
    return {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
