"""Reads a point's parameters as JSON, and writes its result, or else why it has none."""

import json
import resource
import sys
from contextlib import suppress
from pathlib import Path

from iosweep_model import InputError, Resolver, SimulationError

CPU_S = 5
MEMORY_GB = 1


def main() -> None:
    limits = {
        resource.RLIMIT_CPU: CPU_S,
        resource.RLIMIT_DATA: MEMORY_GB << 30,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        with suppress(ValueError):  # it is lower already, or this system has no such limit
            resource.setrlimit(kind, (most, most))
    params = json.load(sys.stdin)
    try:
        result = Resolver(files={params["system"]: Path(sys.argv[1])}).point(params).simulate()
    except (InputError, SimulationError) as error:
        json.dump(str(error), sys.stdout)
    else:
        json.dump(vars(result), sys.stdout)


if __name__ == "__main__":
    main()
