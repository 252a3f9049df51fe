"""Running a command, and turning each way that it can end into an exit status."""

import io
import logging
import os
import sys
from collections.abc import Sequence

from iosweep.cli import output
from iosweep.cli.commands import COMMANDS, application
from iosweep.errors import ServiceError
from iosweep_model import InputError, SimulationError

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    _prepare_streams()
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except InputError as error:
        output.error(str(error))
        return BAD_INPUT
    except (ServiceError, SimulationError) as error:
        output.error(str(error))
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return FAILED
    except OSError as error:
        output.error(str(error))
        _discard_output()
        return FAILED
    return status


def _run(arguments: Sequence[str]) -> int:
    names = arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS
    try:
        application(names)(arguments, prog_name="iosweep")
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            raise
        return stop.code or 0
    return 0


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        show = output.warn if record.levelno >= logging.WARNING else output.note
        show(record.getMessage())


def _prepare_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("iosweep")
    if not any(isinstance(handler, _ToStandardError) for handler in logger.handlers):
        logger.addHandler(_ToStandardError())
        logger.setLevel(logging.INFO)
        logger.propagate = False


def _discard_output() -> None:
    """If output cannot be written, keep the interpreter from trying again, noisily, as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
