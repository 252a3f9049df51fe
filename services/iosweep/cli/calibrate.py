"""`iosweep calibrate`."""

import shlex
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from iosweep.cli import output, report_arguments
from iosweep.cli.answering import check_wait
from iosweep.cli.arguments import Json, Submit, Wait, WorkerPods
from iosweep.cli.namespace import ContextName, NamespaceName, ReleaseName, Target
from iosweep.cli.progress import progress_display
from iosweep.cli.report_arguments import FilesAndSettings, Interval, Only
from iosweep_model import InputError

if TYPE_CHECKING:
    from iosweep.api.shown_answer import Shown


def command(
    arguments: FilesAndSettings,
    destination: Annotated[
        Path, typer.Option("--output", "-o", metavar="SITE.yaml", help="The system file to write.")
    ],
    interval: Interval = None,
    only: Only = None,
    at: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="The interval that is a site's peak. By default, the busiest."
        ),
    ] = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OLD=NEW",
            help="The site's name for a pool or class, as BP1=index or 'CICS*=online'. Classes "
            "with one name are added up. May be repeated.",
        ),
    ] = None,
    submit: Submit = False,
    wait: Wait = False,
    workers: WorkerPods = None,
    as_json: Json = False,
    namespace: NamespaceName = None,
    context: ContextName = None,
    release: ReleaseName = None,
) -> None:
    """Fit hardware and workload to measurements, and write a system file.

    It takes measurements files, and any report that `import` reads, or a folder of them. With Db2's
    accounting among them, it writes a whole site. The exit status is 1 if the fit is poor.
    """
    files, settings = report_arguments.files_and_settings(arguments)
    options: dict[str, Any] = {"interval": interval, "only": only, "at": at}
    options["rename"] = dict(map(_old_and_new, rename or ()))
    check_wait(submit, wait)
    if submit:
        from iosweep.api.questions import stored_answer
        from iosweep.api.submitted_calibration import calibration_question, stored_calibration
        from iosweep.cli.on_cluster import answered, submitting
        from iosweep.cluster.submission import start_job
        from iosweep.sweep.stored_question import store_question

        asked = calibration_question(files, destination, settings, **options)
        with submitting(Target(namespace, context, release)) as (cluster, store):
            create = partial(store_question, store, "calibrate", *asked)
            job = start_job(cluster, store, create, workers)
            then = ("-o", str(destination))
            job = answered(cluster, store, job, wait=wait, as_json=as_json, then=then)
            found = stored_calibration(stored_answer(store, job)[1], destination)
    elif workers or context or release:
        raise InputError("--workers, --context and --release are for a job. Add --submit.")
    else:
        found = _calibrate_here(files, destination, settings, options)
    print_calibration(found, as_json)
    if found["verdict"] == "poor":
        raise typer.Exit(1)


def _calibrate_here(
    files: Sequence[Path], destination: Path, settings: Mapping[str, object], options: Any
) -> "Shown":
    from iosweep.api.calibrating import calibrate

    stages: set[str] = set()
    with progress_display() as show:

        def progress(stage: str, count: int, total: int) -> None:
            if stage not in stages:
                stages.add(stage)
                output.note(f"{stage}...")
            show(stage, count, total)

        return calibrate(*files, output=destination, set=settings, progress=progress, **options)


def print_calibration(found: "Shown", as_json: bool) -> None:
    with output.unless_unread():
        if as_json:
            output.print_json(dict(found))
        else:
            for table in found.tables:
                output.print_table(table.headers, table.rows)
                print()
            verdict, *scores = found.sentences
            print(*scores, sep="\n")
            reasons = [": ".join(item) + "." for item in found["undetermined"].items()]
            _print_list("Not determined by the data", reasons)
            _print_list("Assumed", found["assumed"])
            print()
            report_arguments.print_caveats(found)
            output.heading(verdict)
    for layer in found["saturated"]:
        output.warn(
            f"The model's {layer} saturates under a load that your system carried, so its rates "
            "will be too low. Describe more of the hardware, as cpus=16 ranks=32 disk_rpm=ssd."
        )
    if destination := found["output"]:
        system = shlex.quote(str(destination) if destination.suffix else f"./{destination}")
        output.note(f"Wrote {destination}. Use it as `iosweep eval system={system}`.")


def _old_and_new(text: str) -> tuple[str, str]:
    old, _, new = (part.strip() for part in text.partition("="))
    if not old or not new:
        raise InputError(f"--rename {text[:60]}: expected OLD=NEW, as BP1=index.")
    return old, new


def _print_list(title: str, lines: Sequence[str]) -> None:
    if lines:
        print(f"\n{title}:", *map(output.printable, lines), sep="\n  ")
