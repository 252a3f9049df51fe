"""What every command shares: arguments, output, exit statuses and a quick start."""

import json
import os
import subprocess
import sys

import pytest

import iosweep
from iosweep import formatting
from iosweep.cli import eval as eval_module
from iosweep.cli import main, output
from iosweep.cli.arguments import spec_from
from iosweep.errors import ServiceError
from iosweep.paths import home
from iosweep_model import METRICS, PARAMETERS, PRESETS, WORKLOADS, InputError

HEAVY = {
    *("alembic", "dash", "kubernetes", "mlflow", "numpy", "optuna", "pandas", "plotly"),
    *("psycopg", "pyarrow", "pydantic", "ray", "scipy", "sqlalchemy"),
}


@pytest.mark.parametrize("arguments", [["--help"], ["eval", "disk_rpm=ssd"], ["params"]])
def test_quick_commands_import_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "iosweep", *arguments]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in ran.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        command = [sys.executable, "-m", "iosweep", "--version"]
        ran = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (ran.returncode, ran.stderr) == (1, b"")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eval", "disk_rmp=10k"], "Did you mean disk_rpm?"),
        (["eval", "disk_rpm"], "'disk_rpm' is not NAME=VALUE"),
        (["eval", "disk_rpm="], "disk_rpm: has no value"),
        (["eval", "disk_rpm=10k", "Disk-RPM=ssd"], "given twice, as '10k' and 'ssd'"),
        (["eval", "workload=no"], "'no' is not a choice"),
        (["eval", "--nonsense"], "No such option"),
        (["evl"], "Did you mean 'eval'?"),
        (["params", "--workload", "oltq"], "Did you mean oltp?"),
    ],
)
def test_bad_input_exits_2_with_a_message(capsys, arguments, message):
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert message in printed.err


@pytest.mark.parametrize(
    ("error", "status", "printed"),
    [(ServiceError("down"), 1, "Error: down\n"), (KeyboardInterrupt(), 130, "")],
)
def test_other_endings_have_no_traceback(monkeypatch, capsys, error, status, printed):
    def fail():
        raise error

    monkeypatch.setattr(eval_module, "command", fail)
    assert main(["eval"]) == status
    assert capsys.readouterr().err == printed


def test_eval_gives_what_the_python_function_does(capsys):
    assert main(["eval", "Disk-RPM=SSD", "buffer_pool_gb=70 GB", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    result = iosweep.evaluate(disk_rpm=0, buffer_pool_gb=70)
    assert (printed["params"], printed["metrics"]) == (result.params, result.metrics)


def test_version_names_the_program_and_the_model(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.startswith(f"iosweep {iosweep.__version__} (model ")


def test_params_lists_all_that_is_declared(capsys):
    assert main(["params"]) == 0
    first_words = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line}
    assert {*PARAMETERS, *METRICS, *WORKLOADS, *PRESETS} <= first_words

    assert main(["params", "--json", "--workload", "index_scan"]) == 0
    listed = {each["name"]: each for each in json.loads(capsys.readouterr().out)["parameters"]}
    assert "skip_distance" not in listed
    assert listed["table_pages"]["default"] == WORKLOADS["index_scan"].defaults["table_pages"]


def test_arguments_make_a_spec_and_show_its_warnings(capsys):
    spec = spec_from(["workload=oltp", "quickstart", "seeds=2"], name="mine")
    assert (spec.name, spec.fixed["workload"], spec.axes[-1].name) == ("mine", "oltp", "seed")
    assert "skip_distance: has no effect on the oltp workload" in capsys.readouterr().err
    with pytest.raises(InputError, match="nothing to sweep"):
        spec_from([])


def test_json_is_strict(capsys):
    output.print_json({"a": [float("nan"), float("inf"), 1.5]})
    assert json.loads(capsys.readouterr().out) == {"a": [None, None, 1.5]}


def test_a_table_aligns_numbers_and_shows_text_as_it_is(capsys):
    output.print_table(("name", "n"), [("[bold]\x1b", "5"), ("b", "1,200")])
    assert capsys.readouterr().out.splitlines() == [
        "name            n",
        "[bold]\\x1b      5",
        "b           1,200",
    ]


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("disk_rpm", 0, "SSD"),
        ("processor_speed", 1.0, "z14"),
        ("buffer_pool_gb", 3.16228, "3.16228"),
        ("elapsed_s", 12345.678, "12,346"),
        ("elapsed_s", 0.123456, "0.1235"),
        ("elapsed_s", 9.99996, "10.00"),
        ("elapsed_s", 1.5e-7, "1.5e-07"),
        ("elapsed_s", None, "-"),
        ("bottleneck", "disk", "disk"),
    ],
)
def test_values_are_shown_as_people_read_them(name, value, shown):
    assert formatting.display(name, value) == shown


def test_home_is_made_or_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv("IOSWEEP_HOME", str(tmp_path / "new" / "home"))
    assert home().is_dir()
    (tmp_path / "file").touch()
    monkeypatch.setenv("IOSWEEP_HOME", str(tmp_path / "file"))
    with pytest.raises(InputError, match="Set IOSWEEP_HOME"):
        home()


def test_every_public_name_resolves():
    assert all(callable(getattr(iosweep, name)) for name in iosweep.__all__)
