"""The manual's specs, the generated pages and the JSON Schema agree with the code."""

import re

import pytest
import yaml
from ci.reference import DOCS, pages
from jsonschema import Draft7Validator

from iosweep.spec import load_spec, shipped_experiments
from iosweep.spec.reader import KEYS
from iosweep.spec.schema import json_schema
from iosweep.spec.shipped import shipped_path
from iosweep.sweep.plan import Plan

MANUAL = (DOCS / "specs.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
SCHEMA = Draft7Validator(json_schema())


def test_the_generated_pages_are_current():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert not stale, "Run `make docs`."


@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_an_example_has_the_points_that_it_says(tmp_path, number):
    (tmp_path / "s.yaml").write_text(EXAMPLES[number])
    spec = load_spec(tmp_path / "s.yaml")
    assert EXAMPLES[number].endswith(f"# {Plan(spec).count:,} points\n")
    assert not spec.warnings
    SCHEMA.validate(yaml.safe_load(EXAMPLES[number]))
    SCHEMA.validate(spec.to_json())


def test_the_table_of_ranges_is_right():
    rows = re.findall(r"^\| `(\{from.*?)` \| ((?:[\d.]+, )+\d+(?:\.\d+)?)", MANUAL, re.MULTILINE)
    assert len(rows) == 5
    for written, listed in rows:
        (axis,) = load_spec(None, {"sampling_pct": written}).axes
        assert ", ".join(map(axis.parameter.display, axis.values)) == listed


def test_the_schema_is_valid_and_knows_every_key():
    Draft7Validator.check_schema(SCHEMA.schema)
    assert SCHEMA.schema["properties"].keys() == {*KEYS, "$schema"}


@pytest.mark.parametrize("name", shipped_experiments())
def test_the_schema_accepts_a_shipped_experiment(name):
    SCHEMA.validate(yaml.safe_load(shipped_path(name).read_text("utf-8")))


@pytest.mark.parametrize(
    "text",
    [
        "swep: {}",
        "sweep: {disk_rmp: [10k]}",
        "sweep: {disk_rpm: [150000]}",
        "sweep: {disk_rpm: []}",
        "sweep: {ranks: {from: 1, step: 2}}",
        "base: {workload: nothing}",
        "base: {ranks: [1, 2]}",
        "sampler: {sobol: 8, latin: 8}",
        "prices: {disk_rpm: 5}",
    ],
)
def test_the_schema_marks_a_mistake(text):
    assert not SCHEMA.is_valid(yaml.safe_load(text))
