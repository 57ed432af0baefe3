#!/usr/bin/env bash
# Checks that each kernel that a program's host code would launch is one that nvcc compiled. Needs no GPU.
#   same_plans.sh PROGRAMS...
set -euo pipefail
status=0
for program; do
  launched=$(nm "$program" | grep -oE '_ZN6sdfgxx6detail12cuda_runtime8run_bodyI\w+' | sort -u)
  missing=$(grep -vxFf <(strings -d "$program" | grep run_body) <<<"$launched" || true)
  [[ -z $missing ]] || { echo "FAILED $program: nvcc did not compile $(head -n1 <<<"$missing" | c++filt)" && status=1; }
done
exit $status
