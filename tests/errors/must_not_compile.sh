#!/usr/bin/env bash
# Checks that a file compiles as it is, and that each fault in it fails with the right words at the right line.
#   must_not_compile.sh FILE COMPILER [FLAGS...]
# One fault:       #ifdef FAULT       the faulty line ends in   // error: words
# Several faults:  #if FAULT == 3     the faulty line ends in   // error 3: words
set -uo pipefail
export LC_ALL=C
source=$1 name=$(basename "$1") compile=("${@:2}" -fsyntax-only -fdiagnostics-color=never)
marker='^([0-9]+):.*// error( ([0-9]+))?: (.+)$'
passed=0 failed=0

fail() {
  printf 'FAILED %s\n%s\n' "$1" "$(head -n 40 <<<"${2:-}" | cut -c1-400)"
  ((++failed))
}

# The first error and its notes. What a later error says does not help a user who reads from the top.
first_error() { awk '/error: / { ++errors } errors == 1'; }

check_fault() {
  local line=$1 fault=$2 words=$3 output
  # Without -w, a warning could pass for the error.
  if output=$("${compile[@]}" -w "-DFAULT=$fault" "$source" 2>&1); then
    fail "$name:$line: fault $fault compiles"
  elif [[ $(first_error <<<"$output") != *"$words"* ]]; then
    fail "$name:$line: the first error lacks '$words'" "$(first_error <<<"$output")"
  elif ! grep -qE "(${name//./\\.}:|line<|Line = )$line([^0-9]|$)" <<<"$output"; then
    fail "$name:$line: the output does not name this line" "$output"
  else
    ((++passed))
  fi
}

twin=()
grep -qE '// error [0-9]+: ' "$source" && twin=(-DFAULT=0)
output=$("${compile[@]}" "${twin[@]}" "$source" 2>&1) || fail "$name: the twin does not compile" "$output"

for fault in $(grep -oE 'FAULT == [1-9][0-9]*' "$source" | cut -d' ' -f3 | sort -un); do
  grep -q "// error $fault: " "$source" || fail "$name: fault $fault has no marker"
done

while IFS= read -r numbered; do
  if [[ $numbered =~ $marker ]]; then
    check_fault "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]:-1}" "${BASH_REMATCH[4]}"
  fi
done < <(grep -n '' "$source")

((passed + failed > 0)) || fail "$name: no line is marked"
echo "$passed passed, $failed failed"
((failed == 0))
