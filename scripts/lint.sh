#!/bin/bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}" "${bench_packages[@]}" git clang clang-format clang-tidy shellcheck mypy python3-numpy
cd "$root"

files() { git ls-files -z --cached --others --exclude-standard "$@"; }

scripts/includes.sh
files '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror
files '*.sh' dev .ci/run | xargs -0 shellcheck -x
files '*.py' '*.pyi' ':!tests' | xargs -0 /usr/bin/mypy --cache-dir=/dev/null
if command -v micromamba > /dev/null; then PATH=$PATH:$(conda_environment ruff ruff)/bin; fi
if command -v ruff > /dev/null; then
  ruff check --no-cache --quiet
  ruff format --no-cache --check --quiet
else
  echo "ruff skipped: neither it nor micromamba is installed"
fi

# Newer releases skip the system's headers, and so take a fifth of the time.
tidy=clang-tidy
if command -v micromamba > /dev/null; then
  tidy=$(conda_environment clang-tools clang-tools=22 clang-22 llvm-openmp)/bin/clang-tidy
fi
# Each unity file holds one target's sources, so the large headers are read once.
CXX=clang++ configure build-lint -Dtests=true -Dbenchmarks=true -Dfuzzers=true "${with_python[@]}"
ninja -C build-lint build.ninja > /dev/null
jq -j '.[].file + "\u0000"' build-lint/compile_commands.json |
  (cd build-lint && xargs -0 -n 1 -P "$(nproc)" "$tidy" --quiet -p . --config-file="$root/.clang-tidy" 2>&1) |
  { grep -v 'warnings\? generated' || true; }
echo "The linters found nothing."
