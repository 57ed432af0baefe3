#!/usr/bin/env bash
# Compiles and links each source, JOBS at a time. FOLDER/a.b comes from a/b.cpp.
#   build.sh FOLDER SOURCES... -- COMPILER [FLAGS...]
set -euo pipefail
export folder=$1
shift
sources=()
while [[ $1 != -- ]]; do sources+=("$1") && shift; done
shift
mkdir -p "$folder"

build_one() {
  local source=$1 name=${1%.*} start=$SECONDS
  name=$(basename "$(dirname "$name")").${name##*/}
  rm -f "$folder/$name"
  if "${@:2}" "$source" -o "$folder/$name" &>"$folder/$name.log"; then
    echo "built  $source in $((SECONDS - start)) s"
  else
    echo "FAILED $source, see $folder/$name.log: $(grep -m1 error "$folder/$name.log" | cut -c1-200)"
    return 1
  fi
}
export -f build_one

# The longest go first.
ls -S "${sources[@]}" | xargs -P "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" -I{} bash -c 'build_one "$@"' _ {} "$@"
