#!/usr/bin/env bash
# Checks that each header compiles with nothing before it, and may be included twice.
#   headers_alone.sh INCLUDE_FOLDER COMPILER [FLAGS...]
# One compilation checks a chain of headers, each of which includes the one before it, directly or not. What precedes a
# header there is only what it would have included itself.
set -euo pipefail
cd "$1"
shift

declare -A reach checked
find_reach() {
  local included
  [[ ! -v reach[$1] ]] || return 0
  reach[$1]=""
  for included in $(sed -nE 's,^#include "(sdfgxx/.+)".*,\1,p' "$1"); do
    find_reach "$included"
    reach[$1]=$(printf '%s\n' ${reach[$1]} ${reach[$included]} "$included" | sort -u)
  done
}

# Each header of interop needs its library, and is the first that its own test includes.
headers=$(find sdfgxx -name '*.hpp' -not -path '*/interop/*' | sort | grep .)
for header in $headers; do find_reach "$header"; done
largest_first=$(for header in $headers; do echo "$(wc -w <<<"${reach[$header]}") $header"; done | sort -rn | cut -d' ' -f2)

print_chains() {
  local top header chain
  for top in $largest_first; do
    [[ ! -v checked[$top] ]] || continue
    chain=("$top")
    for header in $largest_first; do
      if [[ ! -v checked[$header] && ${reach[${chain[0]}]} == *"$header"* ]]; then
        chain=("$header" "${chain[@]}")
        checked[$header]=1
      fi
    done
    echo "${chain[*]}"
  done
}

print_chains | xargs -P "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" -I{} bash -c '
  for header in $0; do printf "#include <%s>\n" "$header" "$header"; done | "$@" -fsyntax-only -x c++ - ||
    { echo "FAILED one of: $0"; exit 1; }' {} "$@"
