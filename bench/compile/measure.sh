#!/usr/bin/env bash
# Prints the time and peak memory of compiling, each the median of three runs, beside the targets.
#   measure.sh COMPILER [FLAGS...]
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")"
compile=("$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Sets `seconds` and `megabytes`.
measure() {
  rm -f "$scratch/runs"
  for _ in 1 2 3; do
    /usr/bin/time -a -o "$scratch/runs" -f '%e %M' "${compile[@]}" -c "$@" -o "$scratch/object.o"
  done
  seconds=$(cut -d' ' -f1 "$scratch/runs" | sort -n | sed -n 2p)
  megabytes=$(($(cut -d' ' -f2 "$scratch/runs" | sort -n | sed -n 2p) * 1024 / 1000000))
}

verdict() { awk "BEGIN { print ($1) ? \"met\" : \"MISSED\" }"; }
row() { printf '%-20s %8s %8s   %-22s %s\n' "$@"; }

row "" seconds MB target ""
measure bare_include.cpp
row "bare include" "$seconds" "$megabytes" "under 1.5 s" "$(verdict "$seconds < 1.5")"
measure ../../examples/diffusion.cpp
row "diffusion example" "$seconds" "$megabytes" "under 6 s and 1 GB" "$(verdict "$seconds < 6 && $megabytes < 1000")"
measure chain.cpp -DMAPS=10
row "10 maps" "$seconds" "$megabytes" "" ""
short_chain=$seconds
measure chain.cpp -DMAPS=100
row "100 maps" "$seconds" "$megabytes" "" ""
ratio=$(awk "BEGIN { printf \"%.2f\", $seconds / $short_chain }")
row "100 maps / 10 maps" "${ratio}x" "" "at most 15x" "$(verdict "$ratio <= 15")"
