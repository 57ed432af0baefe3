#!/usr/bin/env bash
# Checks that the README's stencil is the one that the demo compiles.
#   readme_quotes_demo.sh PROJECT_FOLDER
set -euo pipefail
cd "$1"

program_in() { sed -n '/^constexpr void diffuse/,/^}/p' "$1"; }
[[ -n $(program_in README.md) ]]
diff <(program_in README.md) <(program_in examples/diffusion_program.hpp)
