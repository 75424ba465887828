#!/bin/sh
# Repeats the build, and leaves its log and wheel in out/ beside this script. Arguments go to `docker build`.
set -eu
cd "$(dirname "$0")"
image=$(docker build --quiet "$@" .)
container=$(docker create --network none --cap-drop ALL --security-opt no-new-privileges --tmpfs /tmp:exec "$image")
trap 'docker rm --force "$container" >/dev/null' EXIT
trap 'exit 130' INT TERM
status=0
docker start --attach "$container" || status=$?
docker cp "$container:/out" .
exit "$status"
