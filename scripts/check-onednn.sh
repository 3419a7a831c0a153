#!/bin/bash
# Compiles what uses oneDNN against conda-forge's version 3, as Debian 13 has it.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
if ! command -v micromamba > /dev/null; then
  echo "oneDNN 3 skipped: micromamba is not installed"
  exit
fi
need "${build_packages[@]}"
conda=$(conda_environment onednn 'onednn>=3')
grep -rlZ 'include <dnnl' "$root/lib" | xargs -0 c++ -std=c++20 -fsyntax-only -Wall -Werror -I"$root"/lib{,/include} \
  -isystem "$conda/include" -isystem /usr/include/opencv4
echo "It compiles with oneDNN $(sed -n 's/#define DNNL_VERSION_MAJOR //p' "$conda/include/oneapi/dnnl/dnnl_version.h")."
