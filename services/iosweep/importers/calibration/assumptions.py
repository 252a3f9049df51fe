"""The system that a fit starts from: what the checks describe, and what has to be assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median_low

from iosweep.analysis.validation import Check
from iosweep.importers.calibration.errors import SITE, misfit
from iosweep.importers.calibration.knobs import Params, drive_class
from iosweep.importers.calibration.site import with_constants, with_defaults
from iosweep.importers.measurements_file import shared
from iosweep_model import PARAMETERS, SSD, InputError, Resolver, Value
from iosweep_model.system import System

_HARDWARE_GROUPS = ("Host", "Channel", "Storage")
# These are in those groups, but belong to one way of measuring.
_OF_THE_MEASUREMENT = ("cache_state", "read_hit_pct", "io_mode", "aliases")
_NOT_CARRIED = ("system", "workload", "trace_file", "seed", "precision_pct", "duration_s")
_TYPICAL_OF_TRANSACTIONS = ("arrival_per_s", "getpages_per_tx", "buffer_pool_gb")
_DRIVE_SPEEDS = (5400, 7200, 10000, 15000, SSD)
_CLEARLY_BETTER = 0.5
_FAST_MB_S = 20_000
_NO_CONTROLLER: Mapping[str, float] = {
    **{f"controller.{name}_us": 0 for name in ("zhpf_command", "address", "record", "miss")},
    "controller.write_us": 10,
    "controller.port_mb_s": _FAST_MB_S,
    "controller.bus_mb_s": _FAST_MB_S,
    "rank.adapter_command_us": 0,
    "rank.adapter_mb_s": _FAST_MB_S,
}
_MODERN_HOST: Mapping[str, Value] = {"processor_speed": 1.0, "cpus": 16, "distance_m": 0.0}


@dataclass
class Start:
    """`assumed` holds a sentence for each thing that the measurements did not say."""

    system: System
    is_local: bool = False
    assumed: list[str] = field(default_factory=list)

    def resolved(self, checks: Sequence[Check]) -> list[Params]:
        resolver = Resolver(systems={SITE: self.system})
        return [resolver.point({**check.params, "system": SITE}).params for check in checks]


def named_system(checks: Sequence[Check]) -> System:
    names = sorted({str(check.params["system"]) for check in checks if "system" in check.params})
    if len(names) > 1:
        raise InputError(
            f"The measurements are of different systems ({', '.join(names)}). Calibrate each by "
            "itself, or add system=NAME to take them as one."
        )
    return Resolver().system(names[0] if names else str(PARAMETERS["system"].default))


def starting_point(checks: Sequence[Check], system: System) -> Start:
    start = Start(system)
    _carry_over(start, checks)
    resolved = start.resolved(checks)
    start.is_local = all(
        (params["ranks"], params["drives_per_rank"], params["protocol"]) == (1, 1, "fcp")
        for params in resolved
    )
    if start.is_local and not system.has_own_constants:
        _remove_controller(start, checks, resolved)
    is_of_pool = all(check.metric in ("sync_ios_per_tx", "pool_hit_ratio") for check in checks)
    is_users_file = system.name != system.preset
    if not (is_of_pool or is_users_file or all("disk_rpm" in check.params for check in checks)):
        _choose_drive(start, checks)
    elif start.is_local and not is_users_file:
        start.system = _on_whole_drive(start.system, int(resolved[0]["disk_rpm"]))
    if start.is_local and any("active_gb" not in check.params for check in checks):
        start.assumed.append("The I/O ranged over the whole drive. If not, add active_gb=N.")
    return start


def _carry_over(start: Start, checks: Sequence[Check]) -> None:
    """What all checks agree on becomes a default, so that the site file alone repeats them."""
    workloads: dict[str, list[Params]] = {}
    for check, params in zip(checks, start.resolved(checks), strict=True):
        workloads.setdefault(str(params["workload"]), []).append(check.params)
    hardware = {
        name: value
        for name, value in shared([check.params for check in checks]).items()
        if name in ("disk_rpm", "processor_speed", "db2_version")
        or (PARAMETERS[name].group in _HARDWARE_GROUPS and name not in _OF_THE_MEASUREMENT)
    }
    if len(workloads) == 1:
        hardware["workload"] = next(iter(workloads))
    start.system = with_defaults(start.system, hardware)
    for workload, settings in workloads.items():
        own = {name: value for name, value in shared(settings).items() if name not in _NOT_CARRIED}
        # A default arrival rate cannot be unset, and would override `threads`.
        own.pop("arrival_per_s", None)
        for name in _TYPICAL_OF_TRANSACTIONS if workload == "oltp" else ():
            if all(name in params for params in settings):
                own[name] = median_low(float(params[name]) for params in settings)
        targets = (workload, "mixed") if workload == "oltp" else (workload,)
        start.system = with_defaults(start.system, own, targets)


def _remove_controller(start: Start, checks: Sequence[Check], resolved: Sequence[Params]) -> None:
    channel = f"channels.{resolved[0]['channel_type']}"
    constants = {**_NO_CONTROLLER, f"{channel}.zhpf_start_us": 0}
    constants |= {f"{channel}.{rate}_mb_s": _FAST_MB_S for rate in ("link", "dma")}
    rates = [
        float(params.get("arrival_per_s", check.value if check.metric == "iops" else 0) or 0)
        for check, params in zip(checks, resolved, strict=True)
    ]
    moved_mb_s = max(
        rate * int(params.get("page_kb", 4)) * 1024 / 1e6
        for rate, params in zip(rates, resolved, strict=True)
    )
    if 1.5 * moved_mb_s > start.system.constants["ssd.interface_mb_s"].value:
        constants["ssd.interface_mb_s"] = min(round(1.5 * moved_mb_s), _FAST_MB_S)
    host = {name: value for name, value in _MODERN_HOST.items() if name not in checks[0].params}
    system = with_constants(start.system, constants, "estimated", "a local drive")
    start.system = with_defaults(system, host)
    start.assumed.append("One drive is attached to a modern host, with no storage controller.")


def _on_whole_drive(system: System, rpm: int) -> System:
    capacity_gb = system.constants[f"{drive_class(system, rpm)}.capacity_gb"].value
    # A drive's gigabytes are decimal, and gaps take some of them.
    return with_defaults(system, {"active_gb": float(f"{0.9 * capacity_gb:.4g}")}, ["random_io"])


def _choose_drive(start: Start, checks: Sequence[Check]) -> None:
    def on(rpm: int) -> System:
        system = with_defaults(start.system, {"disk_rpm": rpm})
        return _on_whole_drive(system, rpm) if start.is_local else system

    unsaid = [check for check in checks if "disk_rpm" not in check.params]
    if start.is_local:
        # The lightest load of reads hides least of the drive behind its queue and its cache.
        telling = [min(unsaid, key=_lightness)]
        rpm = min(_DRIVE_SPEEDS, key=lambda speed: misfit(telling, on(speed)))
    else:
        # Behind a controller, a higher hit ratio can pass for a faster drive: only a clear
        # case overrules the preset.
        rpm = int(start.resolved(unsaid)[0]["disk_rpm"])
        other = 10000 if rpm == SSD else SSD
        if misfit(unsaid, on(other)) < _CLEARLY_BETTER * misfit(unsaid, on(rpm)):
            rpm = other
    start.system = on(rpm)
    kind = "SSDs" if rpm == SSD else f"of {rpm:,} RPM"
    start.assumed.append(f"The drives are {kind}. If not, add disk_rpm=N or disk_rpm=ssd.")


def _lightness(check: Check) -> tuple[float, float]:
    params = check.params
    return -float(params.get("read_pct", 100)), float(params.get("threads", 0))
