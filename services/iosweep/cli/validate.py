"""`iosweep validate`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iosweep.cli import output
from iosweep.cli.arguments import Bands, Json
from iosweep.outputs import check_output, files_named, write_output
from iosweep_model import PARAMETERS, InputError, model_version, suggestion

if TYPE_CHECKING:
    from iosweep.analysis.validation import Report, Study


def command(
    file: Annotated[
        Path | None, typer.Argument(help="Your own measurements, in place of the published ones.")
    ] = None,
    study: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this study. May be repeated.")
    ] = None,
    system: Annotated[
        str | None, typer.Option(metavar="FILE", help="Predict every check on this system.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write an HTML report with plots.")
    ] = None,
    bands: Bands = False,
    as_json: Json = False,
) -> None:
    """Compare the model with published measurements, or with yours.

    The exit status is 1 if a check fails.
    """
    from iosweep.analysis import validation

    studies = _chosen(_read(file) if file else validation.published(), study)
    inputs = [file, system, *files_named(check.params for each in studies for check in each.checks)]
    if report:
        check_output(report, inputs)
    overrides = {"system": PARAMETERS["system"].parse(system)} if system else {}
    found = validation.Report.of(studies, overrides, is_published=not file, has_bands=bands)
    if report:
        from iosweep.figures.validation_report import html_report

        drawn = () if file or system else [each for each in studies if each.curve]
        curves = {each.name: validation.curve_of(each) for each in drawn}
        write_output(report, html_report(studies, found, curves), inputs)
        output.note(f"Wrote {report}.")
    with output.unless_unread():
        if as_json:
            output.print_json({"model": model_version(), **found.as_json()})
        else:
            for each in studies:
                _print_study(each, found)
            first, *rest = found.sentences()
            output.heading(first)
            for sentence in rest:
                print(sentence)
    if any(outcome.verdict == "fails" for outcome in found.outcomes):
        raise typer.Exit(1)


def _read(file: Path) -> Sequence["Study"]:
    from iosweep.analysis.validation import read_measurements

    try:
        return read_measurements(file)
    except InputError:
        from iosweep.calibration.inputs import is_measurements

        if not file.is_file() or is_measurements(file):
            raise
        raise InputError(
            f"{file}: is not a measurements file. If it is a report or a table, run "
            f"`iosweep import {shlex.quote(str(file))}` first, and validate what it writes."
        ) from None


def _chosen(studies: Sequence["Study"], names: list[str] | None) -> list["Study"]:
    known = [study.name for study in studies]
    for name in names or ():
        if name not in known:
            raise InputError(
                f"--study: {name!r} is not a study ({', '.join(known)}).{suggestion(name, known)}"
            )
    return [study for study in studies if not names or study.name in names]


def _print_study(study: "Study", report: "Report") -> None:
    outcomes = [each for each in report.outcomes if each.check.study == study.name]
    rows = [report.cells(each) for each in outcomes]
    output.print_table(
        tuple(rows[0]),
        [tuple(row.values()) for row in rows],
        title=f"{study.name}: {study.source}" if study.source else study.name,
    )
    for each in outcomes:
        if each.reason:
            print(output.printable(f"  {each.check.id}: {each.reason}."))
    print()
