"""What pages say of a sweep as a whole."""

import shlex
from functools import lru_cache

from dash import html
from dash.development.base_component import Component

from iosweep.formatting import counted
from iosweep.spec import Spec
from iosweep.store import Sweep
from iosweep_dashboards import widgets as w

_TONES: dict[str, w.Tone] = {
    "done": "good",
    "running": "busy",
    "failed": "bad",
    "stale": "warn",
    "interrupted": "warn",
}


def spec_of(sweep: Sweep) -> Spec:
    """Read once, since a spec that lists its points can be long."""
    remembered = _remembered(sweep.uuid)
    if not remembered:
        remembered.append(Spec.from_json(sweep.spec))
    return remembered[0]


@lru_cache(maxsize=16)
def _remembered(_uuid: str) -> list[Spec]:
    return []


def state_badge(sweep: Sweep) -> Component:
    return w.badge(sweep.state, _TONES.get(sweep.state, "plain"))


def progress(sweep: Sweep) -> Component:
    settled = sweep.done + sweep.skipped
    label = w.attributes(aria_label=f"Progress of {sweep.label}")
    bar = html.Progress(value=str(settled), max=sweep.points, **label)
    return html.Span([bar, f"{100 * settled // max(1, sweep.points)} %"], className="progress")


def started(sweep: Sweep) -> str:
    return f"{sweep.created_at:%Y-%m-%d %H:%M} UTC"


def quoted(sweep: Sweep) -> str:
    """Its label, for a shell."""
    return sweep.uuid if sweep.label.startswith("-") else shlex.quote(sweep.label)


def incomplete(sweep: Sweep) -> Component | None:
    """A warning, if some points have no result."""
    absent = sweep.left
    if not absent:
        return None
    failed = f", {sweep.failed:,} failed" if sweep.failed else ""
    text = (
        f"{sweep.label} has no result for {absent:,} of its {counted(sweep.points, 'point')} "
        f"({sweep.state}{failed}), so means may be lopsided."
    )
    return w.notice(text)
