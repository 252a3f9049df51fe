#!/bin/bash
# Builds the KubeRay operator, and with NETWORK_POLICY=1 kube-router, unless they are there.
set -euo pipefail
. "$(dirname "$0")/env.sh"
export GOBIN=$ROOT/bin GOPATH=$ROOT/gopath GOCACHE=$ROOT/gocache CGO_ENABLED=0

build() { # PACKAGE VERSION. Unoptimised, which compiles sooner: neither has much to do here.
  local done=$GOBIN/${1##*/}.done
  [[ $(cat "$done" 2>/dev/null) == "$2" ]] && return
  go install -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' "$1@$2"
  echo "$2" >"$done"
  log "${1##*/}"
}

build "$KUBERAY_MODULE" "$KUBERAY_VERSION"
[[ -z ${NETWORK_POLICY:-} ]] || build github.com/cloudnativelabs/kube-router/v2/cmd/kube-router v2.1.0
