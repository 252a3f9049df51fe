#!/usr/bin/env bash
# Makes .venv with the pinned uv in it, unless it is there. PYTHON chooses the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -x .venv/bin/uv ] && .venv/bin/python -c '' 2>/dev/null; then
    exit
fi
python=$(ci/require.sh --print python)
"$python" -m venv --clear .venv
.venv/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv
