#!/bin/bash
# Builds what is not there yet: the KubeRay operator, kube-router with NETWORK_POLICY=1, and Kueue
# with KUEUE=1.
set -euo pipefail
. "$(dirname "$0")/env.sh"
export GOBIN=$ROOT/bin GOPATH=$ROOT/gopath GOCACHE=$ROOT/gocache CGO_ENABLED=0

build() { # PACKAGE VERSION. Unoptimised, which compiles sooner: none has much to do here.
  local name=${1##*/}
  if [[ ! -e $GOBIN/$name@$2 ]]; then
    rm -f "$GOBIN/$name"
    go install -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' "$1@$2"
    mv "$GOBIN/$name" "$GOBIN/$name@$2"
    log "$name $2"
  fi
  ln -f "$GOBIN/$name@$2" "$GOBIN/$name"
}

build "$KUBERAY_MODULE" "$KUBERAY_VERSION"
[[ -z ${NETWORK_POLICY:-} ]] || build github.com/cloudnativelabs/kube-router/v2/cmd/kube-router v2.1.0
[[ -z ${KUEUE:-} ]] || build "$KUEUE_MODULE/cmd/kueue" "$KUEUE_VERSION"
