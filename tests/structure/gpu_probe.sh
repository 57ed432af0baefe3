#!/usr/bin/env bash
# Checks that a body compiles to a GPU kernel that stores. Compiling is not enough: nvcc drops a call to host-only code
# without a word, and the stores with it. Needs no GPU.
#   gpu_probe.sh nvcc|hipcc INCLUDE_FOLDER FILE
set -euo pipefail
compiler=$1 source=$3 flags=(-std=c++20 -O2 "-I$2")
assembly=$(mktemp)
trap 'rm -f "$assembly"' EXIT

case $compiler in
  nvcc)
    flags+=(--expt-relaxed-constexpr -Werror all-warnings -ptx)
    first='[.]entry .*probe' last='^}' store='st[.]global'
    ;;
  hipcc)
    flags+=(--offload-arch=gfx90a -x hip --cuda-device-only -S -Wno-unused-command-line-argument)
    # The kernel descriptor follows the code, and an ordinary device function has none.
    first='^[A-Za-z0-9_]*probe[A-Za-z0-9_]*:' last='[.]amdhsa_kernel |^[.]Lfunc_end' store='global_store_'
    ;;
  *)
    echo "unknown compiler '$compiler'" >&2
    exit 2
    ;;
esac

HIP_PLATFORM=amd "$compiler" "${flags[@]}" "$source" -o "$assembly"
stores=$(awk -v first="$first" -v last="$last" -v store="$store" '
  $0 ~ first { inside = 1; pending = 0 }
  inside && $0 ~ store { ++pending }
  inside && $0 ~ last { inside = 0; if (!/Lfunc_end/) stores += pending }
  END { print stores + 0 }' "$assembly")
echo "$compiler: the probe kernel has $stores global stores"
((stores > 0))
