#!/bin/bash
# Counts the instructions of a network's layer on emulated Arm cores, to show that each takes its tuned kernel.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need g++-aarch64-linux-gnu libstdc++-12-dev-arm64-cross qemu-user libhwy-dev
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
ln -s /usr/include/hwy "$work"
aarch64-linux-gnu-g++ -std=c++20 -O3 -ffp-contract=off -static -DHWY_COMPILE_ONLY_STATIC -isystem "$work" -I"$root"/{lib,lib/include} \
  "$root"/tests/benchmarks/neon_layer.cpp "$root"/lib/kernels/{convolve{,_neon,_plain},instruction_set}.cpp -o "$work/layer"

instructions() { qemu-aarch64 -cpu "$1" -singlestep -d nochain,exec "$work/layer" "$2" 2>&1 | grep -c ^Trace; }
printf '\n| A 3x3 layer of 64 channels | multiply-adds an instruction |\n|---|--:|\n'
for cpu in cortex-a53 cortex-a76; do
  each=$(($(instructions $cpu 2) - $(instructions $cpu 1)))
  awk "BEGIN { printf \"| $cpu | %.1f |\n\", $(qemu-aarch64 "$work/layer") / $each }"
done
