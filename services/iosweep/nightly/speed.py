"""Watches the simulator's processor time, in a unit that follows the speed of the machine."""

import random
import time
import zlib

from iosweep.sweep.scheduler import Effort

SLOWER_FACTOR = 1.5

_LEAST_CPU_S = 2.0  # less than this is mostly the noise of caches and neighbours
_TRIES = 3


def relative_cpu(effort: Effort) -> float | None:
    """The time for a point, in reference loads. None for a sweep too short to tell."""
    if effort.simulator_cpu_s < _LEAST_CPU_S:
        return None
    return float(f"{effort.simulator_cpu_s / effort.points / _reference_s():.4g}")


def slowdown(name: str, before: float | None, after: float | None) -> str | None:
    """The warning, if one is due."""
    if not before or not after or after < SLOWER_FACTOR * before:
        return None
    return f"{name}: a point takes {after / before:.1f} times the processor time that it did."


def _reference_s() -> float:
    """Like the simulator, compression is native code that branches and looks things up."""
    text = random.Random(0).randbytes(200_000).hex().encode()
    times = []
    for _ in range(_TRIES):
        started = time.thread_time()
        zlib.compress(text)
        times.append(time.thread_time() - started)
    return max(min(times), 1e-6)
