"""From a user's values to a result."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from iosweep_model import _engine, combinations
from iosweep_model.declarations import Value
from iosweep_model.errors import ParameterError
from iosweep_model.evidence import evidence
from iosweep_model.parameters import PARAMETERS, PRESETS, parameter_named
from iosweep_model.system import System, preset, system_file
from iosweep_model.traces import Traces, engine_errors

MODEL_VERSION = _engine.MODEL_VERSION

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class Result:
    """`params` is fit to pass back to `evaluate`. A metric that does not apply is absent."""

    params: Mapping[str, Value]
    metrics: Mapping[str, float | int | str]
    time_by_layer: Mapping[str, float]  # shares of the elapsed or response time; they sum to 1
    notes: tuple[str, ...]  # what was asked for and not used, and why
    # The busiest resource, its utilization, and whether it is full enough to be the bottleneck.
    busiest: tuple[str, float, bool] = ("", 0.0, False)


@dataclass(frozen=True)
class _Scenario:
    """What all points of one workload on one system have in common."""

    system: System
    acting: frozenset[str]
    shown_defaults: Mapping[str, Value]
    # Every parameter, in a fixed order. Those that do not act keep these values.
    simulated_defaults: Mapping[str, Value | None]

    @classmethod
    def of(cls, system: System, name: str, workload: str, has_threads: bool) -> "_Scenario":
        defaults = {key: parameter.default for key, parameter in PARAMETERS.items()}
        defaults |= {**system.workload_defaults[workload], "system": name, "workload": workload}
        if has_threads:  # whoever gives them means a closed load, whatever the system's default
            defaults["arrival_per_s"] = None
        acting = (
            frozenset(
                key for key, parameter in PARAMETERS.items() if workload in parameter.workloads
            )
            - system.ignores
        )
        shown = {
            key: value for key, value in defaults.items() if key in acting and value is not None
        }
        inert = preset(system.preset).workload_defaults[workload]
        simulated = {
            key: value if key in acting else inert.get(key, PARAMETERS[key].default)
            for key, value in defaults.items()
        }
        return cls(system, acting, shown, simulated)

    def to_json(self, simulated: Mapping[str, Value | None], changed: Iterable[str]) -> str:
        """Encodes only what is `changed` from the defaults, which is several times quicker."""
        members = self._default_members.copy()
        for name in members.keys() & changed:
            members[name] = _member(name, simulated[name])
        return f"{{{','.join(members.values())}}}"

    @cached_property
    def _default_members(self) -> dict[str, str]:
        defaults = self.simulated_defaults.items()
        return {name: _member(name, value) for name, value in defaults if name != "system"}


def _member(name: str, value: Value | None) -> str:
    is_number = type(value) in (int, float)
    return f'"{name}":{repr(value) if is_number else _to_json(value)}'


@dataclass(frozen=True)
class Point:
    """One configuration: what was given, and the default of all else that acts on its workload."""

    params: Mapping[str, Value]
    _scenario: _Scenario
    _inert: tuple[str, ...]
    _json: str
    _trace: _engine.Survey | None

    @property
    def system(self) -> System:
        return self._scenario.system

    @property
    def acting_params(self) -> Mapping[str, Value]:
        """Without those that were given and have no effect."""
        if not self._inert:
            return self.params
        return {name: value for name, value in self.params.items() if name not in self._inert}

    @property
    def key(self) -> bytes:
        """16 bytes, equal for points that must give equal results."""
        return hashlib.blake2b(self.system.digest + self._json.encode(), digest_size=16).digest()

    @property
    def input_notes(self) -> list[str]:
        """Those of its result's notes that say what is assumed of its trace."""
        return self._trace.notes(self._json) if self._trace else []

    def simulate(self) -> Result:
        """Releases the GIL. Raises SimulationError, or InputError past a limit."""
        with engine_errors():
            outcome = self.system.simulator.simulate(self._json, self._trace)
        metrics, time_by_layer, notes, busiest = outcome
        metrics["evidence"] = evidence(self.system.hardware_of, self.acting_params)
        for name in self._inert:
            where = self.system.name if name in self.system.ignores else self.params["workload"]
            notes.append(f"{name} has no effect on {where}.")
        return Result(self.params, metrics, time_by_layer, tuple(notes), busiest)


class Resolver:
    """Turns canonical values into points, reading each input file once.

    `files` says where the content of a path named by a `File` parameter is on this machine.
    `systems` stand in for the presets or files of those names.
    """

    def __init__(
        self, files: Mapping[str, Path] | None = None, systems: Mapping[str, System] | None = None
    ) -> None:
        self._files = files or {}
        self._traces = Traces(self._files)
        self._systems = dict(systems or {})
        self._scenarios: dict[tuple[Value | None, Value | None, bool], _Scenario] = {}

    def system(self, name: str) -> System:
        """A preset, or the file at this path. Raises InputError for a bad file."""
        if name not in self._systems:
            path = self._files.get(name) or Path(name).expanduser()
            self._systems[name] = preset(name) if name in PRESETS else system_file(path, name)
        return self._systems[name]

    def point(self, values: Mapping[str, Value]) -> Point:
        """From canonical values. Raises ImpossiblePointError, or InputError for a bad file."""
        scenario = self._scenario(values)
        simulated = {**scenario.simulated_defaults, **values}
        inert = tuple(name for name in values if name not in scenario.acting)
        for name in inert:
            simulated[name] = scenario.simulated_defaults[name]
        del simulated["system"]
        combinations.check(scenario.system, simulated)
        trace = self._traces.resolve(simulated)
        shown = {**scenario.shown_defaults, **values}
        text = _to_json(simulated) if trace else scenario.to_json(simulated, values)
        return Point(shown, scenario, inert, text, trace)

    def _scenario(self, values: Mapping[str, Value]) -> _Scenario:
        kind = values.get("system"), values.get("workload"), "threads" in values
        scenario = self._scenarios.get(kind)
        if scenario is None:
            system_name, workload, has_threads = kind
            name = str(system_name or PARAMETERS["system"].default)
            system = self.system(name)
            chosen = workload or system.defaults.get("workload") or PARAMETERS["workload"].default
            scenario = self._scenarios[kind] = _Scenario.of(system, name, str(chosen), has_threads)
        return scenario


def canonical(params: Mapping[str, object]) -> dict[str, Value]:
    """Validated values by their declared names. None leaves a parameter unset."""
    values = {}
    for typed, raw in params.items():
        parameter = parameter_named(typed)
        if parameter.name in values:
            raise ParameterError(parameter.name, "given twice.")
        if raw is not None:
            values[parameter.name] = parameter.parse(raw)
    return values


def evaluate(**params: object) -> Result:
    """Validate, resolve and simulate one point."""
    # A DataFrame's row has NaN or NA for each parameter that does not apply to it.
    gaps = {name for name, raw in params.items() if str(raw) in ("nan", "<NA>")}
    point = Resolver().point(canonical({n: raw for n, raw in params.items() if n not in gaps}))
    canonical({name: params[name] for name in gaps if parameter_named(name).name in point.params})
    return point.simulate()
