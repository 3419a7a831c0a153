#!/bin/bash
# The kernels' tests with conda-forge's Highway, which has more targets than Debian's.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
if ! command -v micromamba > /dev/null; then
  echo "The latest Highway skipped: micromamba is not installed"
  exit
fi
need "${build_packages[@]}" libgtest-dev
conda=$(conda_environment highway libhwy)
mkdir -p "$root/build-highway"
cd "$root/build-highway"
compile_kernel_tests c++ -O1 -isystem "$conda/include"
c++ ./*.o -L"$conda/lib" -Wl,-rpath,"$conda/lib" -lhwy -lgtest_main -lgtest -o kernels-test
./kernels-test --gtest_brief=1
