#!/usr/bin/env bash
# Compiles and links every acceptance program for a GPU, and sees two wrong ones refused. Needs no GPU.
#   acceptance.sh nvcc|hipcc FOLDER
set -euo pipefail
compiler=$1 folder=$(realpath -m "$2")
cd "$(dirname "$0")/../.."
export HIP_PLATFORM=amd

case $compiler in
  nvcc) flags=(--expt-relaxed-constexpr -gencode=arch=compute_{80\,code=sm_80,90\,code=sm_90} -x cu -DCHECK_TARGET=sx::cuda) ;;
  hipcc) flags=(--offload-arch=gfx90a -x hip -Xarch_host -O0 -Xarch_device -O3 -DCHECK_TARGET=sx::hip) ;;
  *) echo "unknown compiler '$compiler'" >&2 && exit 2 ;;
esac
compile=("$compiler" -std=c++20 "${flags[@]}" -Iinclude -Itests/acceptance -DCHECK_NO_STATS)

rm -rf "$folder"
tests/gpu/build.sh "$folder" tests/acceptance/*/*.cpp -- "${compile[@]}"
[[ $compiler != nvcc ]] || find "$folder" -type f -executable -exec tests/gpu/same_plans.sh {} +

expect_error() {
  if "${compile[@]}" "tests/gpu/$1.cu" -o "$folder/$1" &>"$folder/$1.log" || ! grep -q "error.*$2" "$folder/$1.log"; then
    echo "FAILED $compiler: $1.cu must give an error that says '$2'"
    exit 1
  fi
}
expect_error host_only only_for_the_host
[[ $compiler != nvcc ]] || expect_error lambda_program 'after a lambda'
