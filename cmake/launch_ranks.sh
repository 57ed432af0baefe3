#!/usr/bin/env bash
# Runs a program on so many ranks of this machine, with no network and however few cores there are.
#   launch_ranks.sh RANKS PROGRAM [ARGUMENTS...]
set -euo pipefail
flags=()
if [[ $(mpirun --version) == *"Open MPI"* ]]; then
  flags=(--allow-run-as-root --oversubscribe --bind-to none --mca plm isolated --mca pml ob1 --mca btl self,vader
    --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1)
fi
exec mpirun "${flags[@]}" -np "$@"
