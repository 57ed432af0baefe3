#!/usr/bin/env bash
# Builds sample.cu, and reads its machine code. Compiling proves little: nvcc drops what a device cannot do without a
# word. Needs no GPU.
#   sample.sh nvcc|hipcc BUILD_FOLDER
set -euo pipefail
compiler=$1 here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2/$compiler-sample"
cd "$2/$compiler-sample"

programs=(fused_map_with_tasklet diffuse reduction histogram scan softmax productIf productIN attention time_loop
  work_list copy_kernel)
in_registers='diffuse|softmax|product|attention'
failed=0

expect() {
  local what=$1
  shift
  "$@" || { echo "FAILED $compiler: $what" && failed=1; }
}
matches() { grep -qE "$1" <<<"$2"; }
lacks() { [[ -n $2 ]] && ! matches "$@"; }

# Each function of an assembly file as one line.
as_lines() { awk -v first="$1" -v last="$2" '$0 ~ first { on = 1 } on { printf "%s ", $0 } on && $0 ~ last { on = 0; print "" }' "$3"; }
named() { grep -E "^[^(:]*$1" "$2" || true; }

# Takes what a store, a shuffle, an atomic sum and a product of fragments look like.
check_kernels() {
  local program
  for program in "${programs[@]}"; do expect "$program has a kernel" matches . "$(named "[0-9]$program" kernels)"; done
  expect "every kernel stores" test "$(grep -cvE "$1" kernels)" = 0
  for program in reduction scan softmax work_list; do
    expect "$program shuffles" matches "$2" "$(named "[0-9]$program" kernels)"
  done
  expect "the histogram adds atomically" matches "$3" "$(named 9histogram kernels)"
  expect "half is multiplied on tensor cores" matches "$4" "$(named 7productIN kernels)"
}

with_nvcc() {
  local nvcc=(nvcc -std=c++20 --expt-relaxed-constexpr "-I$here/../../include") name code
  # Both from one PTX, which takes half the time.
  "${nvcc[@]}" -gencode=arch=compute_80,code=\"sm_80,sm_90\" -Werror all-warnings -Xptxas -v --keep \
    "$here/sample.cu" -o sample 2>log || { grep -v '^ptxas info\|bytes stack frame' log | head -n 40 && exit 1; }
  as_lines '[.]entry ' '^}' sample.ptx >kernels
  check_kernels '\s(st|atom|red)\.(global|v[24]|add|[busf][0-9])' 'shfl\.sync' '(atom|red)\.global\.add' 'mma\.sync'
  as_lines 'Function properties for' 'stack frame' log | grep -E "[0-9]($in_registers)" >frames
  expect "no spills and no stack" test "$(grep -cv ' 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads' frames)" = 0
  expect "the tasklet is probed" grep -q only_for_the_host sample.ptx

  # With -G, a call to host-only code stays, as a call through a null pointer.
  "${nvcc[@]}" -arch=sm_80 -G -ptx "$here/operations.cu"
  expect "no operation calls host-only code" lacks callprototype "$(<operations.ptx)"
  expect "a product is rounded first" grep -q 'sub\.rn\.f32' operations.ptx

  "${nvcc[@]}" -arch=sm_80 -ptx "$here/probes.cu"
  as_lines '[.]entry ' '^}' probes.ptx >probes
  for name in $(grep -oP '^PROBE\(\K\w+' "$here/probes.cu"); do
    code=$(named "$name\(" probes)
    local jumps=$(grep -o 'bra sdfgxx__' <<<"$code" | wc -l) labels=$(grep -oE 'sdfgxx__\w+:' <<<"$code" | wc -l)
    if [[ $name == accepted* ]]; then expect "$name" test $((jumps > 0 && labels == jumps)) = 1; fi
    if [[ $name == refused* ]]; then expect "$name" test "$labels" -lt "$jumps"; fi
  done
}

with_hipcc() {
  local hipcc=(hipcc -std=c++20 --offload-arch=gfx90a -x hip "-I$here/../../include" -Wall -Wextra -Werror
    -Wno-unused-command-line-argument)
  export HIP_PLATFORM=amd
  "${hipcc[@]}" -Xarch_host -O0 -Xarch_device -O3 "$here/sample.cu" -o sample
  # The device's code object lies whole in the program, as the second ELF file there.
  tail -c +$(($(grep -obUaP '\x7fELF\x02\x01\x01\x40' sample | head -n 1 | cut -d: -f1) + 1)) sample >sample.hsaco
  llvm-objdump-15 -d --mcpu=gfx90a sample.hsaco >sample.s
  as_lines '^[0-9a-f]+ <.*run_body' '^$' <(cat sample.s && echo) >kernels
  check_kernels '(global|flat)_(store|atomic)' ds_bpermute global_atomic_add v_mfma
  as_lines '^    [.]name:' '[.]vgpr_spill_count:' <(llvm-readelf-15 --notes sample.hsaco) |
    grep -E "[0-9]($in_registers)" >frames
  expect "no spills and no stack" lacks '(private_segment_fixed_size|vgpr_spill_count): +[1-9]' "$(<frames)"

  "${hipcc[@]}" --cuda-device-only -S "$here/operations.cu" -o operations.s
  as_lines '^[a-z_]+:' '^[.]Lfunc_end' operations.s >functions
  expect "a product is rounded first" lacks 'v_fma|v_mad|v_mac' "$(named rounded_first functions)"
  expect "half is divided in float" matches v_div_fixup_f32 "$(named through_half functions)"
}

case $compiler in
  nvcc | hipcc) "with_$compiler" ;;
  *) echo "unknown compiler '$compiler'" >&2 && exit 2 ;;
esac
said=$(./sample || true)
expect "the sample runs, or says that there is no device: $said" \
  matches '^(every kernel ran|sdfgxx: there is no usable (CUDA|HIP) driver or device)' "$said"
((failed != 0)) || echo "$compiler: $(wc -l <kernels) kernels are sound, in $SECONDS s; $said"
exit $failed
