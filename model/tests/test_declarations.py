import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iosweep_model import PARAMETERS, WORKLOADS, ParameterError, evaluate, parameter_named


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("disk_rpm", "7.2K", 7200),
        ("disk_rpm", 1.5e4, 15000),
        ("disk_rpm", "SSD", 0),
        ("disk_rpm", 0, 0),
        ("buffer_pool_gb", "512MB", 0.5),
        ("buffer_pool_gb", "70 GB", 70.0),
        ("sampling_pct", "50%", 50.0),
        ("processor_speed", "Z14", 1.0),
        ("processor_speed", "916mips", 0.5),
        ("distance_m", "10km", 10_000.0),
        ("seed", str(2**63 - 1), 2**63 - 1),
        ("io_mode", "Direct-Async", "direct_async"),
        ("midaw", "off", False),
        ("system", "Z14_DS8880", "z14-ds8880"),
    ],
)
def test_spellings(name, typed, value):
    parsed = PARAMETERS[name].parse(typed)
    assert (parsed, type(parsed)) == (value, type(value))


@pytest.mark.parametrize(
    ("name", "typed", "advice"),
    [
        ("disk_rpm", 150000, "Did you mean 15000?"),
        ("disk_rpm", 3000, "5400 to 15000, or ssd"),
        ("processor_speed", 1200, "1200pci"),
        ("processor_speed", "150 MSU", "pricing unit"),
        ("sampling_pct", 0, "above 0"),
        ("sampling_pct", "0,5", "decimal point"),
        ("sampling_pct", math.nan, "not a number"),
        ("skip_distance", 1.5, "whole number"),
        ("skip_distance", True, "'true'"),
        ("workload", "otlp", "Did you mean oltp?"),
        ("system", "z14-ds888", "Did you mean z14-ds8880?"),
    ],
)
def test_refusals_say_what_to_do(name, typed, advice):
    with pytest.raises(ParameterError, match=name) as refusal:
        evaluate(**{name: typed})
    assert advice in str(refusal.value)


def test_a_misspelt_name_gets_a_suggestion():
    assert parameter_named("Disk-RPM").name == "disk_rpm"
    with pytest.raises(ParameterError, match="Did you mean disk_rpm"):
        parameter_named("disk_rmp")


def test_defaults_are_canonical():
    declared = [(p.name, p.default) for p in PARAMETERS.values() if p.default is not None]
    for name, default in declared + [d for w in WORKLOADS.values() for d in w.defaults.items()]:
        assert repr(PARAMETERS[name].parse(default)) == repr(default)


@settings(max_examples=1000)
@given(
    st.sampled_from(list(PARAMETERS.values())),
    st.one_of(
        st.text("0123456789.-+e_kmgb%zsd, ", max_size=8), st.floats(), st.integers(), st.text()
    ),
)
def test_anything_is_refused_or_survives_being_shown(parameter, raw):
    try:
        value = parameter.parse(raw)
    except ParameterError:
        return
    assert type(value) is parameter.type
    assert parameter.parse(value) == parameter.parse(parameter.display(value)) == value


def test_a_row_with_gaps_is_fit_to_pass_back():
    row = {
        "workload": "table_scan",
        "table_pages": 100.0,
        "threads": math.nan,
        "arrival_per_s": None,
    }
    result = evaluate(**row)
    assert evaluate(**result.params) == result
