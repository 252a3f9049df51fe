"""Systems: the presets, and users' files that extend them."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from iosweep_model import _engine
from iosweep_model.constants import Constant
from iosweep_model.declarations import File, Value, suggestion
from iosweep_model.errors import ParameterError
from iosweep_model.parameters import PARAMETERS, PRESETS, parameter_named
from iosweep_model.workloads import WORKLOADS
from iosweep_model.yaml_file import Table, read_table

FOLDER = Path(__file__).parent / "systems"

_KEYS = ("format", "extends", "description", "defaults", "workload_defaults", "constants")
_PRESET_KEYS = (*_KEYS, "allows", "ignores")


@dataclass(frozen=True)
class System:
    """Constants are named by their path in the file, as `controller.miss_us`."""

    name: str
    constants: Mapping[str, Constant]
    description: str = ""
    defaults: Mapping[str, Value] = field(default_factory=dict)
    workload_defaults: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    allows: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)
    ignores: frozenset[str] = frozenset()
    preset: str = ""  # itself, or the one that it extends
    has_own_constants: bool = False

    @property
    def hardware_of(self) -> str | None:
        """The preset whose constants these are, if they are unchanged."""
        return None if self.has_own_constants else self.preset

    def with_constants(self, values: Mapping[str, float]) -> "System":
        """A variant, for fitting."""
        changed = {
            name: replace(self.constants[name], value=value) for name, value in values.items()
        }
        return replace(self, constants={**self.constants, **changed}, has_own_constants=True)

    @cached_property
    def simulator(self) -> _engine.Simulator:
        return _engine.Simulator(self._constants_json)

    @cached_property
    def digest(self) -> bytes:
        """Of all that decides a result, apart from the parameters."""
        content = f"{_engine.MODEL_VERSION} {self.hardware_of} {self._constants_json}"
        return hashlib.blake2b(content.encode(), digest_size=16).digest()

    @cached_property
    def _constants_json(self) -> str:
        nested: dict[str, Any] = {}
        for path, constant in self.constants.items():
            *sections, name = path.split(".")
            table = nested
            for section in sections:
                table = table.setdefault(section, {})
            table[name] = constant.value
        return json.dumps(nested, sort_keys=True)


@cache
def preset(name: str) -> System:
    """One of `PRESETS`, or `common`, which they extend."""
    file = read_table(FOLDER / f"{name}.yaml", name)
    if name == "common":
        entries = _entries(file.table("constants"))
        return System(name, {path: Constant.declared(table[key]) for path, table, key in entries})
    system = _extended(preset(file["extends"]), file, _PRESET_KEYS)
    allows = {
        key: tuple(map(PARAMETERS[key].parse, raw)) for key, raw in file.table("allows").items()
    }
    ignores = frozenset(file.get("ignores", system.ignores))
    return replace(
        system,
        allows={**system.allows, **allows},
        ignores=ignores,
        preset=name,
        has_own_constants=False,
    )


def system_file(path: Path, shown_as: str) -> System:
    """A user's file. Raises InputError, naming the line."""
    file = read_table(path, shown_as)
    if file.get("format", "1") != "1":
        raise file.error(
            "format", f"{file['format']!r} is not a format that this iosweep reads (1)."
        )
    extends = str(file.get("extends") or PARAMETERS["system"].default).lower()
    if extends not in PRESETS:
        known = ", ".join(PRESETS)
        raise file.error(
            "extends", f"{extends!r} is not a preset ({known}).{suggestion(extends, PRESETS)}"
        )
    return _extended(preset(extends), file, _KEYS)


def _extended(base: System, file: Table, keys: tuple[str, ...]) -> System:
    for key in file:
        if key not in keys:
            hint = (
                " Put parameters under `defaults`." if key in PARAMETERS else suggestion(key, keys)
            )
            raise file.error(key, f"no such key ({', '.join(keys)}).{hint}")
    defaults, by_workload = _parameters(file.table("defaults")), file.table("workload_defaults")
    for name in by_workload:
        if name not in WORKLOADS:
            raise by_workload.error(name, f"no such workload.{suggestion(name, WORKLOADS)}")
    # A file's own defaults count for more than those its base has for one workload.
    workload_defaults = {
        name: {
            **base.workload_defaults.get(name, workload.defaults),
            **defaults,
            **_parameters(by_workload.table(name)),
        }
        for name, workload in WORKLOADS.items()
    }
    constants = _overridden(base.constants, file.table("constants"))
    return replace(
        base,
        name=file.file,
        description=str(file.get("description") or ""),
        defaults={**base.defaults, **defaults},
        workload_defaults=workload_defaults,
        constants=constants,
        has_own_constants=constants != base.constants,
    )


def _parameters(table: Table) -> dict[str, Value]:
    values = {}
    for typed, raw in table.items():
        try:
            parameter = parameter_named(typed)
            if isinstance(parameter, File):
                raise ParameterError(typed, "a system file cannot name another file.")
            values[parameter.name] = parameter.parse(raw)
        except ParameterError as error:
            raise table.error(typed, error.problem) from None
    return values


def _entries(table: Table, prefix: str = "") -> Iterator[tuple[str, Table, str]]:
    """Each constant's path, with the table and key where it stands."""
    for key, entry in table.items():
        if isinstance(entry, Table) and "value" not in entry:
            yield from _entries(entry, f"{prefix}{key}.")
        else:
            yield prefix + key, table, key


def _overridden(base: Mapping[str, Constant], overrides: Table) -> dict[str, Constant]:
    constants = dict(base)
    for path, table, key in _entries(overrides):
        if path not in constants:
            constants |= _new_drive_class(base, path)
        if path not in constants:
            raise table.error(key, f"there is no constant {path}.{suggestion(path, base)}")
        try:
            constants[path] = constants[path].overridden(table[key])
        except ValueError as error:
            raise table.error(key, str(error)) from None
    return constants


def _new_drive_class(base: Mapping[str, Constant], path: str) -> dict[str, Constant]:
    """A class at a speed that the preset lacks starts as a copy of the nearest one."""
    section, rpm, *_ = [*path.split("."), ""]
    if section != "drives" or not (rpm.isascii() and rpm.isdigit() and 5400 <= int(rpm) <= 15000):
        return {}
    classes = sorted({int(known.split(".")[1]) for known in base if known.startswith("drives.")})
    nearest = f"drives.{min(classes, key=lambda known: abs(known - int(rpm)))}."
    return {
        f"drives.{int(rpm)}.{known.removeprefix(nearest)}": constant
        for known, constant in base.items()
        if known.startswith(nearest)
    }
