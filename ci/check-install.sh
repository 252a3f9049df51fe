#!/usr/bin/env bash
# Installs the last commit as users do, from a wheel and from a git URL, each in a new environment
# outside the checkout, and follows the guide there. The wheel is built from the source distribution.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/ci/require.sh" git

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH PYTHONDONTWRITEBYTECODE PYO3_PYTHON
unset IOSWEEP_DATABASE_URL IOSWEEP_MLFLOW_URL IOSWEEP_NAMESPACE MLFLOW_TRACKING_URI RAY_ADDRESS
export CARGO_TARGET_DIR=$scratch/target

examples() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`/!p}" source/docs/guide.md; }

follow_guide() {
    examples sh >guide.sh
    examples python >guide.py
    [[ -s guide.sh && -s guide.py ]]
    PATH=$scratch/$1/bin:$PATH bash -ex guide.sh >/dev/null
    "$1/bin/python" -I guide.py >/dev/null
    echo "The guide's $(wc -l <guide.sh) commands and its Python ran."
}

check() {
    local name=$1 requirement=$2
    echo "Installing from the $name."
    "$root/.venv/bin/python" -m venv --without-pip "$name"
    "$root/ci/uv-install.sh" "$scratch/$name/bin/python" "$requirement"
    export IOSWEEP_HOME=$scratch/$name-home
    "$name/bin/iosweep" run quickstart --json >"$name.json"
    "$name/bin/python" -I - "$name.json" <<'PYTHON'
import json, sys
sweep = json.load(open(sys.argv[1]))
assert sweep["state"] == "done" and sweep["done"] == sweep["points"] >= 1000, sweep
print(f"quickstart ran {sweep['done']} points.")
PYTHON
    follow_guide "$name"
}

git clone --quiet "$root" source
"$root/.venv/bin/uv" build --quiet --python "$root/.venv/bin/python" --no-build-isolation \
    --out-dir dist source

"$root/.venv/bin/python" - dist/*.whl <<'PYTHON'
import subprocess, sys, tomllib, zipfile
with open("source/pyproject.toml", "rb") as file:
    folders = tomllib.load(file)["tool"]["setuptools"]["package-dir"]
shipped = set(zipfile.ZipFile(sys.argv[1]).namelist())
for package, folder in folders.items():
    files = subprocess.check_output(["git", "ls-files"], cwd=f"source/{folder}", text=True)
    missing = {f"{package}/{name}" for name in files.splitlines()} - shipped
    assert not missing, f"The wheel lacks {sorted(missing)}"
PYTHON

check wheel "$(echo "$scratch"/dist/*.whl)"
check repository "iosweep @ git+file://$scratch/source"
