#!/usr/bin/env bash
# Accepts the model's present results, in a store and an MLflow that are thrown away.
set -euo pipefail
cd "$(dirname "$0")/../.."

IOSWEEP_HOME=$(mktemp -d)
export IOSWEEP_HOME
trap 'rm -rf "$IOSWEEP_HOME"' EXIT
unset IOSWEEP_DATABASE_URL IOSWEEP_MLFLOW_URL IOSWEEP_NAMESPACE MLFLOW_TRACKING_URI RAY_ADDRESS

.venv/bin/iosweep regress ci/regression --baseline ci/regression/baseline.json --accept --reason "$1"
