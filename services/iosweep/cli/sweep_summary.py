"""The closing summary of a sweep: how it ended, what it found, and what to do next."""

from collections.abc import Iterable, Mapping
from typing import Any

from iosweep.cli import output
from iosweep.cli.namespace import current_release, suggested
from iosweep.formatting import counted, display, settings_text
from iosweep.store import Store, Sweep
from iosweep.sweep.findings import Findings, Means, findings
from iosweep.tracking import where_tracked

_LISTED = 5


def print_summary(store: Store, sweep: Sweep, as_json: bool) -> None:
    """Reasons for skips and failures are warnings, on standard error, beside the JSON too."""
    warn_of_gaps(store, sweep)
    if as_json:
        output.print_json(sweep.summary())
        return
    output.heading(f"{sweep.label}: {sweep.state}. {_counts(sweep)}")
    if sweep.message:
        print(output.printable(sweep.message))
    if sweep.done and sweep.state in ("done", "failed"):
        _print_findings(findings(store, sweep), sweep)
    steps = [("Results", suggested("results", sweep.label))] if sweep.done else []
    if sweep.state != "done":
        again = "Retry" if sweep.state == "failed" else "Go on"
        steps.append((again, suggested("resume", sweep.label)))
    else:
        # A cluster's MLflow is reached through a tunnel, which closes when this command ends.
        steps.append(
            ("MLflow", suggested("ui") if current_release() else where_tracked(store, sweep))
        )
    print()
    output.print_table((), [(f"{step}:", how) for step, how in steps])


def _counts(sweep: Sweep) -> str:
    parts = [f"{sweep.done:,} of {counted(sweep.points, 'point')} stored"]
    if sweep.cached:
        parts[0] += f" ({sweep.cached:,} from the cache)"
    if sweep.skipped:
        parts.append(f"{sweep.skipped:,} skipped")
    if sweep.failed:
        parts.append(f"{sweep.failed:,} failed")
    return ", ".join(parts) + "."


def warn_of_gaps(store: Store, sweep: Sweep) -> None:
    if sweep.skipped:
        reasons = sorted(store.skip_reasons(sweep).items(), key=lambda item: -item[1])
        for reason, count in reasons[:_LISTED]:
            output.warn(f"Skipped {counted(count, 'point')}: {reason}")
        if others := sum(count for _, count in reasons[_LISTED:]):
            output.warn(f"Skipped {counted(others, 'more point')} for other reasons.")
    if sweep.failed:
        for failure in store.failures(sweep, _LISTED):
            where = settings(sweep.axes, failure.params) or "The point"
            output.warn(f"{where} failed: {failure.error}")
        if sweep.failed > _LISTED:
            output.note(f"`{suggested('logs', sweep.label)}` lists more failed points.")


def settings(names: Iterable[str], values: Mapping[str, Any]) -> str:
    """Those of `names` that are set, as `iosweep eval` takes them."""
    return settings_text({name: values[name] for name in names if values.get(name) is not None})


def _print_findings(found: Findings, sweep: Sweep) -> None:
    rows = [
        [
            axis if at == 0 else "",
            value,
            *(_mean(name, means) for name in found.metrics),
        ]
        for axis, by_value in found.effects.items()
        for at, (value, means) in enumerate(by_value.items())
    ]
    if rows:
        print()
        title = "Means over the other axes" if len(sweep.axes) > 1 else ""
        output.print_table(["axis", "value", *found.metrics], rows, title=title)
        if any(cell.endswith("*") for row in rows for cell in row[2:]):
            print("* Too good: saturated points have no response time, and are left out.")
    if best := found.best:
        print()
        where = settings(sweep.axes, best)
        output.heading(f"Best {found.metrics[0]}: {where}" if where else "Result")
        shown = (*found.metrics, "bottleneck", "evidence", "cost")
        values = (f"{name} {display(name, best[name])}" for name in shown if best.get(name))
        print(", ".join(values))


def _mean(name: str, means: Means) -> str:
    mean = means.get(name)
    flatters = mean is not None and means.get("saturated") and name.endswith("response_ms")
    return display(name, mean) + ("*" if flatters else "")
