#!/usr/bin/env bash
# Runs the acceptance programs and the benchmarks on an NVIDIA GPU. It needs only the CUDA toolkit.
#   run.sh FOLDER                 build for this machine's GPU, and run
#   run.sh FOLDER build [SM...]   only build, by default for 80 and 90; needs no GPU
#   run.sh FOLDER run             only run what is in the folder, which may come from another machine
# CUDNN_ROOT and NCCL_ROOT name a cuDNN and an NCCL that nvcc does not find.
set -euo pipefail
folder=$(realpath -m "$1") action=${2:-both}
cd "$(dirname "$0")/../.."
benchmarks=(stencils products attention)
mapfile -t programs < <(printf '%s\n' tests/acceptance/*/*.cpp | grep -v /mpi/)
nvcc=(nvcc -std=c++20 --expt-relaxed-constexpr -O2 -Iinclude)

# Prints the flags with which a program can use a library, or fails. NVIDIA's wheels name a version in each file.
flags_for() {
  local header=$1 flags=() root name versioned
  for root in ${CUDNN_ROOT:+"$CUDNN_ROOT"} ${NCCL_ROOT:+"$NCCL_ROOT"} "$(dirname "$(realpath "$(command -v nvcc)")")/.."; do
    flags+=("-I$root/include" "-L$root"/lib{64,} "-Xlinker=-rpath,$root"/lib{64,})
  done
  for versioned in false true; do
    local libraries=()
    for name in "${@:2}"; do if $versioned; then libraries+=("-l:lib$name"); else libraries+=("-l${name%%.*}"); fi; done
    printf '#include <%s>\nint main() {}\n' "$header" >"$folder/found.cpp"
    if nvcc "$folder/found.cpp" -o "$folder/found" "${flags[@]}" "${libraries[@]}" &>/dev/null; then
      printf '%s\n' "${flags[@]}" "${libraries[@]}"
      return
    fi
  done
  return 1
}

build_benchmark() {
  local name=$1 flags=()
  case $name in
    products) flags=(-DSDFGXX_CUBLAS "${cublas[@]}") ;;
    attention) ((${#cudnn[@]} == 0)) || flags=(-DSDFGXX_CUDNN "${cudnn[@]}") ;;
  esac
  tests/gpu/build.sh "$folder/bench" "bench/gpu/$name.cu" -- "${nvcc[@]}" "${flags[@]}"
}

build() {
  local sm name builds=() status=0
  for sm; do nvcc+=("-gencode=arch=compute_$sm,code=sm_$sm"); done
  rm -rf "$folder/acceptance" "$folder/bench" "$folder/libraries" "$folder/nccl"
  mapfile -t cublas < <(flags_for cublas_v2.h cublas.so.13 cublasLt.so.13)
  mapfile -t cudnn < <(flags_for cudnn.h cudnn.so.9)
  mapfile -t nccl < <(flags_for nccl.h nccl.so.2)
  ((${#nccl[@]} > 0)) || echo "gpu: nvcc finds no NCCL, so messages are not tested; set NCCL_ROOT"
  ((${#cublas[@]} > 0)) || { echo "gpu: nvcc finds no cuBLAS, which is part of the CUDA toolkit" >&2 && return 1; }
  ((${#cudnn[@]} > 0)) || echo "gpu: nvcc finds no cuDNN, so attention has no peer; set CUDNN_ROOT"
  for name in "${benchmarks[@]}"; do
    build_benchmark "$name" &
    builds+=($!)
  done
  tests/gpu/build.sh "$folder/acceptance" "${programs[@]}" -- \
    "${nvcc[@]}" -x cu -Itests/acceptance -DCHECK_TARGET=sx::cuda -DCHECK_NO_STATS || status=1
  ((${#cudnn[@]} == 0)) || tests/gpu/build.sh "$folder/libraries" tests/gpu_libraries/on_cuda.cu -- \
    "${nvcc[@]}" -DSDFGXX_CUBLAS -DSDFGXX_CUDNN "${cublas[@]}" "${cudnn[@]}" || status=1
  ((${#nccl[@]} == 0)) || tests/gpu/build.sh "$folder/nccl" tests/gpu/nccl.cu -- "${nvcc[@]}" "${nccl[@]}" || status=1
  for name in "${builds[@]}"; do wait "$name" || status=1; done
  return $status
}

# A program that was not built fails too.
run() {
  local source name status=0 passed=0 count=0
  for source in "${programs[@]}"; do
    name=$(basename "$(dirname "$source")").$(basename "$source" .cpp)
    ((++count))
    if timeout 60 "$folder/acceptance/$name" &>"$folder/run.log"; then
      ((++passed))
    else
      echo "FAILED $name, with status $?:" && head -n 5 "$folder/run.log" | cut -c1-300
      status=1
    fi
  done
  if [[ -d $folder/libraries ]]; then
    timeout 60 "$folder/libraries/gpu_libraries.on_cuda" || { echo "FAILED the library calls" && status=1; }
  fi
  if [[ -d $folder/nccl ]]; then
    timeout 60 "$folder/nccl/gpu.nccl" || { echo "FAILED the messages over NCCL" && status=1; }
  fi
  printf '\n%s of %s acceptance programs pass on the %s.\n\n' $passed $count "${device#* }"
  printf '| Case | ms | Rate | Peer | Its rate | Share |\n|---|--:|--:|---|--:|--:|\n'
  for name in "${benchmarks[@]}"; do
    timeout 90 "$folder/bench/gpu.$name" || { echo "FAILED $name, with status $?" && status=1; }
  done
  return $status
}

case $action in
  both | build | run) ;;
  *) echo "gpu: '$action' is neither build nor run" >&2 && exit 2 ;;
esac
if [[ $action != run ]]; then
  command -v nvcc >/dev/null || { echo "gpu: this needs nvcc, from the CUDA toolkit 13" >&2 && exit 1; }
  mkdir -p "$folder"
  "${nvcc[@]}" bench/gpu/device.cu -o "$folder/device"
elif [[ ! -x $folder/device ]]; then
  echo "gpu: $folder holds no programs; build them first" >&2 && exit 1
fi
[[ $action == build ]] || device=$("$folder/device")

failed=0
case $action in
  build) if (($# > 2)); then build "${@:3}"; else build 80 90; fi ;;
  both) build "${device%% *}" || failed=1 ;;&
  both | run) run || failed=1 ;;
esac
echo "gpu: took $SECONDS s"
exit $failed
