#!/usr/bin/env bash
# Compiles and links programs for a GPU, whose compilers read C++ in their own ways. It needs no GPU.
#   programs.sh nvcc|hipcc FOLDER refused|acceptance|language|messages|nccl|ranges...
set -euo pipefail
compiler=$1 folder=$(realpath -m "$2")
shift 2
cd "$(dirname "$0")/../.."
export HIP_PLATFORM=amd

case $compiler in
  nvcc)
    target=sx::cuda
    flags=(--expt-relaxed-constexpr -x cu -gencode=arch=compute_80,code=\"sm_80,sm_90\")
    limits=(-Xcompiler=-fconstexpr-ops-limit=4294967296
      -Xcudafe=--max_{cost_constexpr_call=1073741824,depth_constexpr_call=2048})
    ;;
  hipcc)
    target=sx::hip
    flags=(--offload-arch=gfx90a -x hip -Xarch_host -O0 -Xarch_device -O3)
    limits=(-fconstexpr-steps=1073741824 -fconstexpr-depth=2048)
    ;;
  *) echo "unknown compiler '$compiler'" >&2 && exit 2 ;;
esac
compile=("$compiler" -std=c++20 "${flags[@]}" -Iinclude)

expect_error() {
  if "${compile[@]}" "tests/gpu/$1.cu" -o "$folder/$1" &>"$folder/$1.log" || ! grep -q "error.*$2" "$folder/$1.log"; then
    echo "FAILED $compiler: $1.cu must give an error that says '$2'"
    exit 1
  fi
}

refused() {
  expect_error host_only only_for_the_host
  [[ $compiler == nvcc ]] || return 0
  expect_error lambda_program 'after a lambda'
  expect_error two_plans compilers_disagree
}

mpi_flags() { echo "-DOMPI_SKIP_MPICXX $(mpicc --showme:incdirs | sed -E 's/(^| )/ -isystem /g')"; }

# With the compiler's own limits on constant evaluation.
acceptance() {
  tests/gpu/build.sh "$folder" tests/acceptance/*/*.cpp -- "${compile[@]}" -Itests/acceptance "-DCHECK_TARGET=$target" \
    -DCHECK_NO_STATS $(mpi_flags) -lmpi
}

# There is no RCCL to link with, so hipcc only compiles it, against the mock's header.
nccl() {
  if [[ $compiler == hipcc ]]; then
    mkdir -p "$folder/mock"
    sed -e '/mpi.h/d; /MPI_Comm/d; s/struct opaque_stream/struct ihipStream_t/' tests/mpi/mock/nccl.h >"$folder/mock/nccl.h"
    tests/gpu/build.sh "$folder" tests/gpu/nccl.cu -- "${compile[@]}" "-I$folder/mock" -c
  else
    tests/gpu/build.sh "$folder" tests/gpu/nccl.cu examples/manual/gpu.cu -- "${compile[@]}" $(mpi_flags) -lmpi \
      ${NCCL_ROOT:+"-I$NCCL_ROOT/include" "-L$NCCL_ROOT/lib"} -l:libnccl.so.2
  fi
}

language() {
  local sources
  mapfile -t sources < <(grep -l ON_EACH_TARGET tests/language/*_test.cpp)
  # hipcc 5.2 crashes on doctest's implementation.
  g++ -std=c++20 -c tests/main.cpp -o "$folder/main.o"
  tests/gpu/build.sh "$folder" "${sources[@]}" -- "${compile[@]}" "${limits[@]}" -DSDFGXX_RAISED_LIMITS -Itests \
    "-DON_GPU=$target" -Xlinker "$folder/main.o"
}

messages() {
  tests/gpu/build.sh "$folder" tests/mpi/{collectives,halos,peers,programs}_test.cpp -- "${compile[@]}" "${limits[@]}" \
    -DSDFGXX_RAISED_LIMITS -Itests "-DON_GPU=$target" $(mpi_flags) -c
}

# This one does run: the ranges need no GPU, and a small library stands in for the profiler.
ranges() {
  [[ $compiler == nvcc ]] || return 0
  nvcc -shared -Xcompiler=-fPIC tests/gpu/nvtx_listener.cu -o "$folder/listener.so"
  "${compile[@]}" tests/gpu/nvtx.cu -o "$folder/nvtx"
  NVTX_INJECTION64_PATH=$folder/listener.so "$folder/nvtx" | grep -x '\[count, writing x (nvtx.cu:[0-9]*)\]' ||
    { echo "FAILED nvcc: a profiled kernel must be an NVTX range" && exit 1; }
}

mkdir -p "$folder"
for part; do
  case $part in
    refused | acceptance | language | messages | nccl | ranges) "$part" ;;
    *) echo "unknown part '$part'" >&2 && exit 2 ;;
  esac
done
