#!/usr/bin/env bash
# Usage: ci/cluster/test.sh [TEST FILE OR PYTEST OPTION...]
#
# Builds the image, starts a cluster of one node that is cut off from this machine, runs the tests
# in it and removes it. That needs root on Debian, with Go and micromamba. One test adds a node.
#
# KUBERAY=newest, or a version such as v1.7.3, replaces the oldest KubeRay that the chart supports.
#
# To use a cluster of your own, which has the KubeRay operator and can pull the image:
#   TEST_CONTEXT=kind-kind TEST_IMAGE=iosweep:dev ci/cluster/test.sh
set -euo pipefail
cd "$(dirname "$0")/../.."
node=$PWD/ci/cluster/node
pytest=(.venv/bin/pytest --override-ini=testpaths=ci/cluster/tests --verbose --durations=0 "$@")

if [[ ${TEST_CONTEXT:-} ]]; then
  : "${TEST_IMAGE:?name the image that was built from this checkout, as REPOSITORY:TAG}"
  ci/require.sh helm
  exec "${pytest[@]}"
fi

if [[ $(id -u) != 0 ]] || ! type apt-get go micromamba >/dev/null; then
  echo "The test cluster needs root on Debian, with Go and micromamba." >&2
  echo "To use a cluster of your own, set TEST_CONTEXT and TEST_IMAGE: see docs/kubernetes.md." >&2
  exit 2
fi

. "$node/env.sh"
mkdir -p "$ROOT"
# The cluster's daemons must not inherit the lock, or a killed run would hold it for ever.
[[ ${HAS_CLUSTER_LOCK:-} ]] || HAS_CLUSTER_LOCK=1 exec flock --close "$ROOT/lock" ci/cluster/test.sh "$@"

export NETWORK_POLICY=${NETWORK_POLICY-1} # empty saves building the program that enforces them
export KUEUE=${KUEUE-1}                   # empty saves building Kueue
export RELEASED=${RELEASED-7bc9ced}       # the commit to upgrade from; empty saves building its image
quietly() { # LOG COMMAND...: shows its output only if it fails
  local file=$ROOT/$1.log; shift
  log "$(basename "$1")"
  "$@" >"$file" 2>&1 || { tail -n 60 "$file" >&2; die "$(basename "$1") failed: see $file"; }
}

"$node/down.sh" # what a killed run left
trap '"$node/down.sh"; wait' EXIT
trap 'exit 130' INT TERM
quietly install "$node/install.sh"
quietly programs "$node/build-programs.sh" &
quietly images "$node/build-images.sh" pause base python rust postgres iosweep ${RELEASED:+released}
wait $!
quietly operators "$node/build-images.sh" kuberay ${KUEUE:+kueue}
quietly up "$node/up.sh"
quietly load "$node/load-images.sh" postgres iosweep ${RELEASED:+released} ${KUEUE:+kueue}
quietly kuberay "$node/kuberay.sh"
TEST_CONTEXT=$NAME TEST_IMAGE=localhost/iosweep:dev TEST_POSTGRES_IMAGE=localhost/postgres:dev \
  TEST_RELEASED=${RELEASED:+$ROOT/released} TEST_CLUSTER_IS_OURS=1 "$node/in.sh" "${pytest[@]}"
