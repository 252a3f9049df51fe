"""The question that `iosweep pools` asks, checked and then answered."""

from dataclasses import replace
from typing import Any

from iosweep.answers.pools.ladder import Ladder
from iosweep.answers.pools.report import Report
from iosweep.answers.pools.splitter import Splitter, expected_points
from iosweep.answers.rounds import Bench, Rounds
from iosweep.answers.space import check_measurable, is_of_the_night
from iosweep.spec import Spec
from iosweep.spec.options import AXIS, Options
from iosweep.spec.prices import Prices
from iosweep.store import Sweep
from iosweep_model import METRICS, PARAMETERS, InputError, Resolver


def pools(
    bench: Bench, spec: Spec, add_gb: float, metric: str, *, may_shrink: bool
) -> tuple[Sweep, dict[str, Any]]:
    spec = _one_site(spec, metric)
    check_measurable(spec, metric)
    if metric not in METRICS or METRICS[metric].better == "higher":
        raise InputError(f"--minimize: less {metric} is not better. Try tx_response_ms or msu.")
    today = Resolver().point(spec.fixed)
    if today.params["workload"] != "site":
        raise InputError(f"{today.params['system']} is no site. Name a system file with `pools`.")
    axes = [f"pools.{name}.size_gb" for name in today.system.site.pools]
    ladder = Ladder([float(today.params[axis]) for axis in axes], add_gb, may_shrink)
    PARAMETERS[axes[0]].parse(max(sizes[-1] for sizes in ladder.sizes))
    expected = expected_points(len(axes), metric)
    with Rounds(bench, spec, "pools", [*axes, "precision_pct"], expected) as rounds:
        search = Splitter(today, ladder, rounds.evaluate)
        document = Report(search, search.best(metric), metric, add_gb).document()
        return rounds.keep(lambda _: document)


def _one_site(spec: Spec, metric: str) -> Spec:
    """Of a spec's options, the first."""
    for axis in spec.axes:
        if axis.name != AXIS:
            raise InputError(f"{axis.place}`pools` takes one value of {axis.name}.")
    chosen = {AXIS: next(iter(spec.chosen_options))} if spec.options else {}
    fixed = dict(spec.options.applied({**spec.fixed, **chosen}))
    fixed.pop(AXIS, None)
    fixed["batch"] = is_of_the_night(metric)
    return replace(spec, fixed=fixed, axes=(), options=Options(), prices=Prices(), plan=None)
