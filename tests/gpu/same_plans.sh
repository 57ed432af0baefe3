#!/usr/bin/env bash
# Checks that nvcc and its host compiler made the same plans, by the fingerprints in the kernels' names. Needs no GPU.
#   same_plans.sh PROGRAMS...
set -euo pipefail
fingerprints() { grep -E '(^| )_ZN6sdfgxx\w+run_body' | grep -oE 'Lm[0-9]{10,}E' | sort -u || true; }

status=0
for program; do
  if [[ $(nm "$program" | fingerprints) != "$(strings -d "$program" | fingerprints)" ]]; then
    echo "FAILED $program would launch kernels that nvcc did not compile"
    status=1
  fi
done
exit $status
