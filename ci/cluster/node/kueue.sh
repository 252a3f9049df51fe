#!/bin/bash
# Usage: in.sh kueue.sh up|down. Its webhooks see every pod, so it is there for its own tests alone.
set -euo pipefail
. "$(dirname "$0")/env.sh"
[[ $(hostname) == "$NAME" ]] || die "run it through in.sh"
overlay=$STATE/kueue

if [[ $1 == down ]]; then
  kubectl delete --kustomize "$overlay" --ignore-not-found --timeout=180s
  exit
fi

mkdir -p "$overlay"
cp -r --no-preserve=mode "$ROOT/gopath/pkg/mod/$KUEUE_MODULE@$KUEUE_VERSION/config" "$overlay/"
cp "$RECIPE/kueue-overlay.yaml" "$overlay/kustomization.yaml"
kubectl apply --server-side --kustomize "$overlay"
kubectl -n kueue-system rollout status deploy/kueue-controller-manager --timeout=300s
