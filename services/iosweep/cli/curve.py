"""`iosweep curve`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from iosweep.cli import output
from iosweep.cli.arguments import Json, assignments
from iosweep.formatting import counted
from iosweep_model import PARAMETERS, ParameterError
from iosweep_model.traces import TraceFile

_SETTINGS = ("page_kb", "trace_format", "trace_columns", "trace_warmup")
_KB_PER_GB = 2**20
_MOST_SIZES = 20


def command(
    trace: Annotated[Path, typer.Argument(metavar="TRACE", help="A page or block trace.")],
    settings: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=VALUE]...",
            help=f"The sizes to show, as buffer_pool_gb=1,2,4; and {', '.join(_SETTINGS)}.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a trace's misses at every size of buffer pool, from one pass over it."""
    given = assignments(settings)
    asked = given.pop("buffer_pool_gb").split(",") if "buffer_pool_gb" in given else []
    sizes_gb = [float(PARAMETERS["buffer_pool_gb"].parse(text)) for text in asked]
    values = {name: PARAMETERS[name].default or "" for name in _SETTINGS}
    for name, text in given.items():
        if name not in _SETTINGS:
            raise ParameterError(name, f"a curve depends only on {', '.join(_SETTINGS)}.")
        values[name] = PARAMETERS[name].parse(text)
    page_kb, warmup = int(values["page_kb"]), int(values["trace_warmup"] or 0)
    trace_format, curve = TraceFile(trace, str(trace)).curve(
        str(values["trace_format"]), str(values["trace_columns"]), page_kb, warmup
    )
    for note in curve.notes:
        output.warn(note)
    sizes = [max(1, math.floor(gb * _KB_PER_GB / page_kb + 0.5)) for gb in sizes_gb]
    misses = {pages: curve.misses(pages) for pages in sizes or _doublings(curve.distinct_pages)}
    first_touches = curve.misses(curve.distinct_pages)
    if as_json:
        output.print_json(
            {
                "trace_format": trace_format,
                "requests": curve.requests,
                "distinct_pages": curve.distinct_pages,
                "pool_requests": curve.references,
                "pool_first_touch_misses": first_touches,
                "curve": [
                    {
                        "buffer_pool_gb": pages * page_kb / _KB_PER_GB,
                        "pool_pages": pages,
                        "pool_misses": count,
                        "pool_hit_ratio": 1 - count / curve.references,
                    }
                    for pages, count in misses.items()
                ],
            }
        )
        return
    output.print_table(
        ("pool", "pages", "misses", "avoidable", "hit ratio"),
        [
            (
                _pool_size(pages * page_kb),
                f"{pages:,}",
                f"{count:,}",
                f"{count - first_touches:,}",
                f"{1 - count / curve.references:.1%}",
            )
            for pages, count in misses.items()
        ],
        title=f"{trace} ({trace_format}): {counted(curve.requests, 'request')}, "
        f"{counted(curve.references, 'page reference')}",
    )
    print(f"First touches, which miss in a pool of any size: {first_touches:,}")


def _doublings(distinct_pages: int) -> list[int]:
    """Up to the size that holds every page."""
    powers = [2**power for power in range((distinct_pages - 1).bit_length())]
    return [*powers, distinct_pages][-_MOST_SIZES:]


def _pool_size(kb: int) -> str:
    """In the powers of two that `buffer_pool_gb` reads."""
    power = min((kb.bit_length() - 1) // 10, 3)
    return f"{kb / 1024**power:.4g} {'KMGT'[power]}B"
