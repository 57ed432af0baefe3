#!/usr/bin/env bash
# Checks that single_include is what the generator writes today, and that it compiles.
#   single_header_is_current.sh CHECKOUT COMPILER [FLAGS...]
set -euo pipefail
checkout=$1
shift
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

"$checkout/cmake/single_header.sh" "$checkout/include" "$fresh"
if ! diff -rq "$fresh" "$checkout/single_include"; then
  echo "single_include is stale: run ./dev single-header"
  exit 1
fi
printf '#include "%s"\n' "$fresh"/sdfgxx/*.hpp | "$@" -fsyntax-only -x c++ -
