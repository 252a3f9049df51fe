"""The stored answers, and one of them in full with the command that makes it."""

from collections.abc import Iterator

from iosweep.analysis.answer_tables import answer_tables
from iosweep.formatting import counted
from iosweep.store.answers import Answer, answers
from iosweep_dashboards import widgets as w
from iosweep_dashboards.address import href
from iosweep_dashboards.charts import chart
from iosweep_dashboards.figures.answers import breakeven_chart, optimize_chart, sensitivity_chart
from iosweep_dashboards.visit import Content, Page, Visit
from iosweep_model import InputError

_LISTED = 100
_TITLES = {
    "sensitivity": "Which axis matters?",
    "breakeven": "Where do they cross?",
    "optimize": "What is best?",
}
_EXAMPLES = (
    "iosweep sensitivity quickstart --metric tx_per_s",
    "iosweep breakeven studies/sampling-rate --axis sampling_pct --between disk_rpm=15k,ssd "
    "--metric elapsed_s",
    "iosweep optimize studies/what-to-buy --minimize cost --require 'tx_p99_ms<=20'",
)


def page(visit: Visit) -> Page:
    if wanted := visit.address.get("answer"):
        for answer in answers(visit.store, answer_id=wanted):
            return Page(_title(answer), list(_in_full(visit, answer)))
        raise InputError(f"There is no answer {wanted[:40]!r}. Its sweep may have been deleted.")
    heading = w.heading("Answers", "Which axis matters, where two options cross, and what to buy")
    stored = answers(visit.store, limit=_LISTED)
    if not stored:
        how = "Ask a question in a terminal, and its answer appears here:"
        return Page("Answers", [heading, w.empty("No answers yet", how, *_EXAMPLES)])
    rows = [
        [
            w.link(_title(answer), href("/answers", answer=answer.id)),
            answer.document["summary"][0],
            w.link(answer.sweep_label, href("/sweep", sweep=answer.sweep_label)),
            _asked(answer),
        ]
        for answer in stored
    ]
    table = w.table(["Question", "Answer", "Sweep", "Asked"], rows, words=4)
    more = w.note(f"These are the newest {_LISTED}.") if len(stored) == _LISTED else None
    return Page("Answers", [heading, w.card("Newest first", table, more)])


def _in_full(visit: Visit, answer: Answer) -> Iterator[Content]:
    document = answer.document
    points = w.link("Explore its points", href("/explore", sweep=answer.sweep_label), "button")
    basis = f"{counted(document['evaluations'], 'point')} of {answer.sweep_label}"
    yield w.heading(_title(answer), f"From {basis}, {_asked(answer)}", [points])
    first, *others = document["summary"]
    yield w.card("Answer", w.notice(first, "plain"), *map(w.note, others))
    yield from map(w.notice, document["cautions"])
    yield w.card("Command", w.command(document["command"]))
    if document["kind"] not in _TITLES:
        return  # it is from a newer iosweep
    charts = {
        "sensitivity": sensitivity_chart,
        "breakeven": breakeven_chart,
        "optimize": optimize_chart,
    }
    if drawn := charts[document["kind"]](document, visit.address):
        yield chart(visit, drawn)
    for table in answer_tables(document):
        yield w.card(table.title, w.table(table.headers, table.rows))


def _title(answer: Answer) -> str:
    kind: str = answer.document["kind"]
    return _TITLES.get(kind, kind)


def _asked(answer: Answer) -> str:
    return f"{answer.created_at:%Y-%m-%d %H:%M} UTC"
