"""A breakeven's document, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from iosweep.formatting import counted, display, number, settings_text

Part = Mapping[str, Any]

_WIDE = 0.25  # of the crossing's own value


def summary(document: Part) -> list[str]:
    """The answer in full for one case. For several, how many cross: the table has the rest."""
    cases, crossings = document["cases"], document["crossings"]
    if len(cases) == 1 and crossings:
        return [_crossing(document, crossing) for crossing in crossings]
    if len(cases) == 1:
        return [f"They do not cross. {_no_crossing(document, cases[0]['stretches'])}"]
    crossed = len({settings_text(crossing["where"]) for crossing in crossings})
    a, b = (_option(document, value) for value in document["between"]["values"])
    line = f"{a} and {b} cross in {crossed or 'none'} of {counted(len(cases), 'case')}"
    if not crossings:
        return [f"{line}."]
    low, high = (number(pick(each["at"] for each in crossings)) for pick in (min, max))
    return [f"{line}, at {document['axis']} {low if low == high else f'from {low} to {high}'}."]


def cautions(document: Part) -> Iterator[str]:
    crossings = document["crossings"]
    stretches = [stretch for case in document["cases"] for stretch in case["stretches"]]
    if any(each["evidence"] == "extrapolated" for each in crossings or stretches):
        yield (
            f"No published measurement is near {'the crossing' if crossings else 'all of this'}. "
            "It is the model's estimate, and the intervals cover only the simulator's noise."
        )
    if any(each["high"] - each["low"] > max(_WIDE * each["at"], _step(each)) for each in crossings):
        more = 4 * len(document["seeds"])
        yield f"The options are level over a wide interval. Add `seeds={more}` to narrow it."
    if not all(stretch["compared"] for stretch in stretches):
        yield f"In part of the range they have no {document['metric']} to compare."


def _step(crossing: Part) -> int:
    """No interval of whole numbers is narrower than 1."""
    return isinstance(crossing["low"], int)


def _option(document: Part, value: Any) -> str:
    return settings_text({document["between"]["name"]: value})


def _leads(document: Part, value: Any) -> str:
    way = "higher" if document["better"] == "higher" else "lower"
    return f"{_option(document, value)} has the {way} {document['metric']}"


def _crossing(document: Part, crossing: Part) -> str:
    low, high = (number(crossing[end]) for end in ("low", "high"))
    return (
        f"They cross at {document['axis']} {number(crossing['at'])} ({low} to {high}). "
        f"Below it {_leads(document, crossing['below'])}, "
        f"and above it {_option(document, crossing['above'])}."
    )


def _no_crossing(document: Part, stretches: list[Part]) -> str:
    axis = document["axis"]
    led = [stretch for stretch in stretches if stretch["leader"] is not None]
    compared = led or [stretch for stretch in stretches if stretch["compared"]]
    span = f"{axis} {display(axis, compared[0]['from'])} to {display(axis, compared[-1]['to'])}"
    if not led:
        return f"From {span} they are level, within the noise."
    elsewhere = " Where it does not, they are level or cannot be compared."
    return f"From {span}, {_leads(document, led[0]['leader'])}.{elsewhere * (len(stretches) > 1)}"
