#!/bin/bash
# Builds images with buildah into $ROOT/images/NAME.tar. Usage: build-images.sh [NAME...]
# No image is pulled: each base is a stand-in made from Debian's packages.
# Runs in the host's network (it needs apt and pip) but in a private mount namespace.
set -euo pipefail
. "$(dirname "$0")/env.sh"
[[ ${IN_MOUNT_NS:-} ]] || IN_MOUNT_NS=1 exec unshare --mount --propagation private "$0" "$@"
IMAGES=$RECIPE/../images
SOURCE=${SOURCE:-$RECIPE/../../..}
MOST_CACHE_GB=15

# Every change of source leaves layers behind.
if [[ -d $ROOT/build/storage ]] && (($(du -sxBG "$ROOT/build/storage" | tr -dc '0-9\t' | cut -f1) > MOST_CACHE_GB)); then
  rm -rf --one-file-system "$ROOT"/build/{storage,run}
fi
mkdir -p "$ROOT"/{images,build/tmp,build/var-lib-containers}
export TMPDIR=$ROOT/build/tmp BUILDAH_ISOLATION=chroot
mkdir -p /var/lib/containers # buildah keeps a blob cache here whatever --root says
mount --bind "$ROOT/build/var-lib-containers" /var/lib/containers

b() { buildah --root "$ROOT/build/storage" --runroot "$ROOT/build/run" --storage-driver overlay "$@"; }
image_id() { b images --quiet "localhost/$1:dev" 2>/dev/null; }
bud() { local name=$1; shift; b build --pull-never --layers -t "localhost/$name:dev" "$@"; }
save() {
  local archive=$ROOT/images/$1.tar
  [[ -e $archive && $(cat "$archive.id" 2>/dev/null) == "$(image_id "$1")" ]] && return
  rm -f "$archive" "$archive.id"
  b push -q "localhost/$1:dev" "docker-archive:$archive:localhost/$1:dev"
  image_id "$1" >"$archive.id"
}
from_file() { # NAME FILE [KIND]: build KIND.Dockerfile, or NAME's, with only this file as context
  local context=$TMPDIR/context
  rm -rf "$context"; mkdir "$context"; cp "$2" "$context/"
  bud "$1" -f "$IMAGES/${3:-$1}.Dockerfile" "$context"
}

pause() { gcc -Os -static -s -o "$TMPDIR/pause" "$IMAGES/pause.c"; from_file pause "$TMPDIR/pause"; save pause; }
kuberay() { from_file kuberay "$ROOT/bin/ray-operator" operator; save kuberay; }
kueue() { from_file kueue "$ROOT/bin/kueue" operator; save kueue; }
base() {
  local fs=$ROOT/build/rootfs container
  image_id base >/dev/null && return
  rm -rf --one-file-system "$fs"
  debootstrap --variant=minbase --include=python3,python3-venv,python-is-python3,ca-certificates bookworm "$fs" >"$fs.log"
  rm -f "$fs"/var/cache/apt/archives/*.deb "$fs"/var/lib/apt/lists/*_* "$fs/etc/resolv.conf"
  printf '#!/bin/sh\nexit 101\n' >"$fs/usr/sbin/policy-rc.d"; chmod +x "$fs/usr/sbin/policy-rc.d"
  container=$(b from scratch); b add -q "$container" "$fs" /
  b config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin --env LANG=C.UTF-8 "$container"
  b commit -q --rm "$container" localhost/base:dev
}
python() { from_file python "$IMAGES/sitecustomize.py"; }
rust() { # holds this machine's toolchain
  local container dir
  image_id rust >/dev/null && return
  container=$(b from --pull-never localhost/base:dev)
  for dir in bin lib; do b add -q "$container" "$(rustc --print sysroot)/$dir" "/usr/local/$dir"; done
  b commit -q --rm "$container" localhost/rust:dev
}
postgres() {
  bud postgres --build-arg BASE_IMAGE=localhost/base:dev -f "$IMAGES/postgres.Dockerfile" "$IMAGES"
  save postgres
}
product() { # NAME FOLDER. The machine's CA bundle goes in as a build secret, so it is in no layer
  bud "$1" --build-arg BASE_IMAGE=localhost/python:dev --build-arg RUST_IMAGE=localhost/rust:dev \
    --secret "id=ca,src=${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$2"
  save "$1"
}
iosweep() { product iosweep "$SOURCE"; }
released() { # leaves that commit's files in $ROOT/released, for its chart and its client
  [[ $(cat "$ROOT/released.done" 2>/dev/null) == "$RELEASED" ]] && return
  rm -rf "$ROOT/released"; mkdir "$ROOT/released"
  git -C "$SOURCE" archive "$RELEASED" | tar --extract --directory "$ROOT/released"
  product released "$ROOT/released"
  echo "$RELEASED" >"$ROOT/released.done"
}

b rm --all >/dev/null # what a killed build left
(($#)) || set -- pause kuberay base python rust postgres iosweep
for image; do t=$SECONDS; "$image"; log "image $image: $((SECONDS - t))s"; done
