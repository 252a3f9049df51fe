"""What `sensitivity`, `breakeven` and `optimize` share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from iosweep.cli import output
from iosweep.cli.arguments import source_and_settings
from iosweep.cli.namespace import suggested
from iosweep.cli.progress import progress_display
from iosweep.formatting import counted
from iosweep_model import InputError

if TYPE_CHECKING:
    from iosweep.api.answering import Answer

MetricName = Annotated[
    str, typer.Option("--metric", metavar="NAME", help="A numeric metric, or cost.")
]
AnswerName = Annotated[
    str | None,
    typer.Option("--name", help="Of the sweep that keeps the points. By default, SPEC-COMMAND."),
]


def ask(
    question: Callable[..., "Answer"],
    arguments: Sequence[str] | None,
    as_json: bool,
    *,
    submit: bool = False,
    wait: bool = False,
    **options: Any,
) -> "Answer":
    """Prints the answer. Exits with 1 if some of its points failed, and with 0 if it is to come."""
    source, settings = source_and_settings(arguments)
    check_wait(submit, wait)
    if submit:
        from iosweep.api.questions import answer_of, submit_question
        from iosweep.cli.on_cluster import answered, submitting

        with submitting() as (release, store):
            job = submit_question(release, store, question.__name__, source, settings, **options)
            report = options.get("report")
            then = ("-o", str(report)) if report else ()
            job = answered(release, store, job, wait=wait, as_json=as_json, then=then)
            answer = answer_of(store, job, report)
            print_answer(answer, as_json)
    else:
        from iosweep.sweep.stopping import exit_status

        try:
            with progress_display() as show:
                answer = question(source, set=settings, progress=show, **options)
        except KeyboardInterrupt as interrupt:
            raise typer.Exit(exit_status(interrupt)) from None
        print_answer(answer, as_json)
    if answer.sweep.failed:
        raise typer.Exit(1)
    return answer


def check_wait(submit: bool, wait: bool) -> None:
    if wait and not submit:
        raise InputError("--wait is for a job on Kubernetes. Add --submit, or leave it out.")


def print_answer(answer: "Answer", as_json: bool) -> None:
    with output.unless_unread():
        if as_json:
            output.print_json(answer)
        else:
            output.print_answer(answer["summary"], answer.tables)
            results = output.printable(suggested("results", answer["sweep"]))
            print(f"\nIt rests on {counted(answer['evaluations'], 'point')}: {results}")
    for caution in answer["cautions"]:
        output.warn(caution)
