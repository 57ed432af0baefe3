#!/usr/bin/env bash
# Checks that each header compiles with nothing before it, and may be included twice.
#   headers_alone.sh INCLUDE_FOLDER COMPILER [FLAGS...]
set -euo pipefail
cd "$1"
shift

find sdfgxx -name '*.hpp' | sort | grep . | xargs -P "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" -I{} bash -c '
  printf "#include <%s>\n" "$0" "$0" | "$@" -fsyntax-only -x c++ - || { echo "FAILED $0"; exit 1; }' {} "$@"
