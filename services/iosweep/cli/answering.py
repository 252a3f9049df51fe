"""What `sensitivity`, `breakeven` and `optimize` share: running, storing and printing an answer."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from iosweep.cli import output
from iosweep.cli.namespace import suggested
from iosweep.formatting import counted

if TYPE_CHECKING:
    from iosweep.answers.rounds import Bench
    from iosweep.store import Store, Sweep

MetricName = Annotated[
    str, typer.Option("--metric", metavar="NAME", help="A numeric metric, or cost.")
]
AnswerName = Annotated[
    str | None,
    typer.Option("--name", help="Of the sweep that keeps the points. By default, SPEC-COMMAND."),
]


@contextmanager
def bench_for(
    store: "Store", name: str | None, no_cache: bool, track: str | None, workers: int | None
) -> Iterator["Bench"]:
    from iosweep.answers.rounds import Bench
    from iosweep.cli.progress import progress_display
    from iosweep.spec import load_spec
    from iosweep.sweep.stopping import stopping_on_signals
    from iosweep.sweep.workers import Workers

    checked = None if name is None else load_spec(name=name).name
    with stopping_on_signals(), Workers(workers) as pool, progress_display() as show:
        yield Bench(store, pool, show, use_cache=not no_cache, track=track, name=checked)


def command_line(kind: str, arguments: Sequence[str] | None, **options: object) -> list[str]:
    """The words that ask the same question again. An option may have several values, or None."""
    words = [kind, *(arguments or ())]
    for flag, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            words += [] if value is None else [f"--{flag}", str(value)]
    return words


def deliver(
    store: "Store", sweep: "Sweep", words: Sequence[str], found: Mapping[str, Any], as_json: bool
) -> None:
    """Stores and prints the answer. Exits with 1 if some of its points failed."""
    from iosweep.cli.sweep_summary import warn_of_gaps
    from iosweep.store.answers import save_answer

    document = {
        "kind": words[0],
        "command": shlex.join(["iosweep", *words]),
        "sweep": sweep.label,
        "evaluations": sweep.done + sweep.failed,
        **found,
    }
    if sweep.failed:
        failed = f"{counted(sweep.failed, 'point')} failed, and the answer does without."
        document["cautions"] = [*document["cautions"], failed]
    save_answer(store, sweep, document)
    warn_of_gaps(store, sweep)
    if as_json:
        output.print_json(document)
    else:
        _print(document)
    for caution in document["cautions"]:
        output.warn(caution)
    if sweep.failed:
        raise typer.Exit(1)


def _print(document: Mapping[str, Any]) -> None:
    from iosweep.analysis.answer_tables import answer_tables

    first, *others = document["summary"]
    output.heading(first)
    for line in others:
        print(output.printable(line))
    for table in answer_tables(document):
        print()
        output.print_table(table.headers, table.rows, title=table.title)
    results = output.printable(suggested("results", document["sweep"]))
    print(f"\nIt rests on {counted(document['evaluations'], 'point')}: {results}", flush=True)
