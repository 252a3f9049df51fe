"""What `iosweep eval --explain` adds to a result."""

import textwrap

from iosweep.analysis.validation import nearest_check
from iosweep.analysis.validation.trust import trust_sentences
from iosweep.cli import output
from iosweep.formatting import number
from iosweep_model import Point, Result

_LAYERS = {
    "processor": "running, or waiting for a processor",
    "volume": "queued in the host for a volume (IOSQ)",
    "channel": "pending and connected",
    "controller": "the controller's own work on a miss, and mirroring",
    "disk": "waiting for drives, or for room in the write cache",
    "log": "waiting for the log, or for an index latch",
}
_BAR_WIDTH = 24
_LINE_WIDTH = 100


class Explanation:
    def __init__(self, point: Point, result: Result) -> None:
        self._result = result
        self._nearest = nearest_check(point)

    def as_json(self) -> dict[str, object]:
        outcome = self._nearest.outcome
        return {
            "time_by_layer": self._result.time_by_layer,
            "nearest_check": {
                **outcome.figures(),
                "role": outcome.check.role,
                "differs": self._nearest.differs,
                "source": self._nearest.source,
            },
        }

    def print(self) -> None:
        metrics = self._result.metrics
        whose = "a transaction's" if "tx_per_s" in metrics else "the"
        print()
        output.print_table(
            (),
            [
                (layer, f"{100 * share:.1f} %", "#" * round(_BAR_WIDTH * share), _LAYERS[layer])
                for layer, share in self._result.time_by_layer.items()
            ],
            title=f"Where {whose} time went",
        )
        _section("Bottleneck", [self._bottleneck()])
        if self._result.notes:
            _section("Not used, or worth knowing", list(self._result.notes))
        _section(
            "How far to trust it",
            [*trust_sentences(str(metrics["evidence"]), self._nearest), self._precision()],
        )

    def _bottleneck(self) -> str:
        metrics = self._result.metrics
        busy = ", ".join(
            f"{what} {float(metrics[name]):.0f} %"
            for what, name in (
                ("processors", "cpu_util_pct"),
                ("channels", "channel_util_pct"),
                ("drives", "disk_util_pct"),
            )
        )
        overload = (
            " Arrivals exceed capacity, so there is no steady response time."
            if metrics["saturated"]
            else ""
        )
        return f"The {metrics['bottleneck']}. Busy: {busy}.{overload}"

    def _precision(self) -> str:
        if (
            not self._result.params["precision_pct"]
            or not self._result.metrics["precision_reached_pct"]
        ):
            return (
                "Sampling adds no error worth stating: the run was whole, or its pace did not vary."
            )
        reached = number(float(self._result.metrics["precision_reached_pct"]), 2)
        return (
            f"Part of the run was simulated, which adds an error of ±{reached} % (95 % confidence)."
        )


def _section(title: str, paragraphs: list[str]) -> None:
    print()
    output.heading(title)
    for paragraph in paragraphs:
        print(textwrap.fill(output.printable(paragraph), _LINE_WIDTH, subsequent_indent="  "))
