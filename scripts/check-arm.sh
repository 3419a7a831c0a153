#!/bin/bash
# The kernels' tests on emulated Arm cores, without and with the dot-product instructions.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need g++-aarch64-linux-gnu libstdc++-12-dev-arm64-cross qemu-user libhwy-dev googletest
folder=$root/build-arm
gtest=/usr/src/googletest/googletest
mkdir -p "$folder/include"
ln -sfn /usr/include/hwy "$folder/include/hwy"
cd "$folder"

compile() {
  xargs -0 -n 1 -P "$(nproc)" aarch64-linux-gnu-g++ -c -std=c++20 -ffp-contract=off -DHWY_COMPILE_ONLY_STATIC \
    -I"$root"/lib{/include,} -isystem include -isystem $gtest -isystem $gtest/include "$@"
}
printf '%s\0' "$root"/lib/{features/hog/hog,image/image,features/filter}.cpp "$root"/lib/kernels/*.cpp | compile -O3 -Wall -Wextra -Werror
printf '%s\0' $gtest/src/gtest{-all,_main}.cc "$root"/tests/lib/kernels/*.cpp | compile -O0
aarch64-linux-gnu-g++ ./*.o -o kernels-test
for cpu in cortex-a53 cortex-a76; do qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu $cpu ./kernels-test --gtest_brief=1; done
