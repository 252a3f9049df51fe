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
from iosweep_model.documents.node import Node
from iosweep_model.documents.text import read_text
from iosweep_model.documents.yaml_tree import parse_yaml
from iosweep_model.parameters import PARAMETERS, PRESETS
from iosweep_model.workloads import WORKLOADS

FOLDER = Path(__file__).parent / "systems"

_LIMIT_MB = 1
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
    file = _sections(FOLDER / f"{name}.yaml", name, _PRESET_KEYS)
    if name == "common":
        entries = _entries(_by_word(file["constants"]))
        return System(name, {path: Constant.declared(entry) for path, entry in entries})
    system = _extended(preset(str(file["extends"].scalar())), name, file)
    allows = {
        key: tuple(each.value_of(PARAMETERS[key]) for each in allowed.items("[ficon]"))
        for key, allowed in _by_word(file.get("allows")).items()
    }
    ignores = system.ignores
    if "ignores" in file:
        ignores = frozenset(each.parameter().name for each in file["ignores"].items("[midaw]"))
    return replace(
        system,
        allows={**system.allows, **allows},
        ignores=ignores,
        preset=name,
        has_own_constants=False,
    )


def system_file(path: Path, shown_as: str) -> System:
    """A user's file. Raises InputError, naming the line."""
    file = _sections(path, shown_as, _KEYS)
    extends = str(PARAMETERS["system"].default)
    if "extends" in file:
        extends = str(file["extends"].scalar()).lower()
        if extends not in PRESETS:
            hint = suggestion(extends, PRESETS)
            file["extends"].refuse(f"{extends!r} is not a preset ({', '.join(PRESETS)}).{hint}")
    return _extended(preset(extends), shown_as, file)


def _sections(path: Path, shown_as: str, keys: tuple[str, ...]) -> dict[str, Node]:
    """The file's top keys, without those that are left empty."""
    root = parse_yaml(read_text(path, _LIMIT_MB), shown_as)
    sections = root.entries(Node.word, "extends: z14-ds8880")
    # Before the keys, since a later format may have others.
    if "format" in sections and (found := sections["format"].scalar()) != "1":
        sections["format"].refuse(f"{found!r} is not a format that this iosweep reads (1).")
    for key, node in sections.items():
        if key not in keys:
            hint = (
                " Put parameters under `defaults`." if key in PARAMETERS else suggestion(key, keys)
            )
            node.refuse(f"no such key ({', '.join(keys)}).{hint}")
    return {key: node for key, node in sections.items() if node.content is not None}


def _by_word(section: Node | None) -> dict[str, Node]:
    if section is None or section.content is None:
        return {}
    return section.entries(Node.word, "{name: value}")


def _extended(base: System, shown_as: str, file: Mapping[str, Node]) -> System:
    defaults = _parameters(file.get("defaults"))
    by_workload = _by_word(file.get("workload_defaults"))
    for name, node in by_workload.items():
        if name not in WORKLOADS:
            node.refuse(f"no such workload.{suggestion(name, WORKLOADS)}")
    # A file's own defaults count for more than those its base has for one workload.
    workload_defaults = {
        name: {
            **base.workload_defaults.get(name, workload.defaults),
            **defaults,
            **_parameters(by_workload.get(name)),
        }
        for name, workload in WORKLOADS.items()
    }
    constants = _overridden(base.constants, _by_word(file.get("constants")))
    return replace(
        base,
        name=shown_as,
        description=str(file["description"].scalar()) if "description" in file else "",
        defaults={**base.defaults, **defaults},
        workload_defaults=workload_defaults,
        constants=constants,
        has_own_constants=constants != base.constants,
    )


def _parameters(section: Node | None) -> dict[str, Value]:
    if section is None or section.content is None:
        return {}
    values = {}
    for name, node in section.by_parameter().items():
        if isinstance(PARAMETERS[name], File):
            node.refuse("a system file cannot name another file.")
        values[name] = node.value_of(PARAMETERS[name])
    return values


def _entries(section: Mapping[str, Node], prefix: str = "") -> Iterator[tuple[str, Node]]:
    """Each constant's path, with what is written for it."""
    for key, entry in section.items():
        if entry.is_mapping and "value" not in (inner := _by_word(entry)):
            yield from _entries(inner, f"{prefix}{key}.")
        else:
            yield prefix + key, entry


def _overridden(base: Mapping[str, Constant], overrides: Mapping[str, Node]) -> dict[str, Constant]:
    constants = dict(base)
    for path, entry in _entries(overrides):
        if path not in constants:
            constants |= _new_drive_class(base, path)
        if path not in constants:
            entry.refuse(f"no such constant.{suggestion(path, base)}")
        constants[path] = constants[path].overridden(entry)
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
