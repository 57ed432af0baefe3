#!/usr/bin/env bash
# Holds the library's includes to its layers.
#   layers.sh INCLUDE_FOLDER
set -euo pipefail
cd "$1/sdfgxx"

# What each folder or public header may include, besides itself.
declare -A below
below[support]=""
below[ir]="support"
below[analysis]="ir ${below[ir]}"
below[frontend]="ir ${below[ir]}"
below[ops]="frontend ${below[frontend]}"
below[passes]="analysis ${below[analysis]}"
below[runtime]="analysis ${below[analysis]}"
below[targets]="runtime ${below[runtime]}"
below[driver]="frontend passes targets ${below[targets]}"
below[sdfgxx.hpp]="driver ops ${below[driver]}"
below[simt.hpp]="sdfgxx.hpp ${below[sdfgxx.hpp]}"
below[mpi.hpp]=${below[simt.hpp]}
below[nccl.hpp]=${below[simt.hpp]}
below[inspect]="sdfgxx.hpp ${below[sdfgxx.hpp]}"
below[interop]=${below[simt.hpp]}
below[inspect.hpp]="inspect ${below[inspect]}"

checked=0 failed=0
fail() {
  echo "FAILED $1"
  ((++failed))
}

for header in $(find . -type f | cut -c3- | sort); do
  layer=${header%%/*}
  if [[ ! -v below[$layer] ]]; then
    fail "$header: '$layer' is not a layer"
    continue
  fi
  for included in $(sed -nE 's,^\s*#\s*include\s*("([^"]+)"|<(sdfgxx/[^>]+)>).*,\2\3,p' "$header"); do
    ((++checked))
    path=${included#sdfgxx/}
    if [[ $path == "$included" || $path == *..* ]]; then
      fail "$header: spell \"$included\" from the root, as \"sdfgxx/...\""
    elif [[ " $layer ${below[$layer]} " != *" ${path%%/*} "* ]]; then
      fail "$header: $layer may not include $included"
    fi
  done
done

echo "$checked includes checked, $failed faults"
((checked > 0 && failed == 0))
