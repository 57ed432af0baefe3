#!/usr/bin/env bash
# Compiles and links the tests of each spelling for a GPU, since its compilers read C++ in their own ways. It runs
# nothing, and needs no GPU.
#   language.sh nvcc|hipcc FOLDER
set -euo pipefail
compiler=$1 folder=$(realpath -m "$2")
cd "$(dirname "$0")/../.."
export HIP_PLATFORM=amd

case $compiler in
  nvcc) flags=(--expt-relaxed-constexpr -arch=sm_80 -x cu -DON_GPU=sx::cuda -Xcompiler=-fconstexpr-ops-limit=4294967296
    -Xcudafe=--max_cost_constexpr_call=1073741824 -Xcudafe=--max_depth_constexpr_call=2048) ;;
  hipcc) flags=(--offload-arch=gfx90a -x hip -Xarch_host -O0 -Xarch_device -O3 -DON_GPU=sx::hip
    -fconstexpr-steps=1073741824 -fconstexpr-depth=2048) ;;
  *) echo "unknown compiler '$compiler'" >&2 && exit 2 ;;
esac

mapfile -t sources < <(grep -l ON_EACH_TARGET tests/language/*_test.cpp)
rm -rf "$folder" && mkdir -p "$folder"
# hipcc 5.2 crashes on doctest's implementation.
g++ -std=c++20 -c tests/main.cpp -o "$folder/main.o"
tests/gpu/build.sh "$folder" "${sources[@]}" -- "$compiler" -std=c++20 "${flags[@]}" -Iinclude -Itests \
  -DSDFGXX_RAISED_LIMITS -Xlinker "$folder/main.o"
[[ $compiler != nvcc ]] || find "$folder" -type f -executable -exec tests/gpu/same_plans.sh {} +
