"""Arguments and options that several commands share."""

from collections.abc import Iterable
from typing import Annotated

import typer

from iosweep_model import InputError, ParameterError, parameter_named

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def assignments(arguments: Iterable[str] | None) -> dict[str, str]:
    """NAME=VALUE arguments, as the text given for each parameter, by its canonical name."""
    given: dict[str, str] = {}
    for argument in arguments or ():
        typed, equals, text = argument.partition("=")
        if not equals or not typed.strip():
            raise InputError(
                f"{argument[:100]!r} is not NAME=VALUE. Write it without spaces, as disk_rpm=15k."
            )
        name = parameter_named(typed).name
        if not text.strip():
            raise ParameterError(name, "has no value. Write it without spaces, as disk_rpm=15k.")
        if name in given:
            raise ParameterError(name, f"is given twice, as {given[name]!r} and {text!r}.")
        given[name] = text
    return given
