#!/bin/bash
# The kernels' tests on emulated Arm cores, without and with the dot-product instructions.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need g++-aarch64-linux-gnu libstdc++-12-dev-arm64-cross qemu-user libhwy-dev libfmt-dev googletest
gtest=/usr/src/googletest/googletest
mkdir -p "$root/build-arm/include"
cd "$root/build-arm"
ln -sfn /usr/include/{hwy,fmt} include

compile_kernel_tests aarch64-linux-gnu-g++ -O3 -DHWY_COMPILE_ONLY_STATIC -isystem include -isystem $gtest/include
aarch64-linux-gnu-g++ -isystem $gtest -isystem $gtest/include $gtest/src/gtest{-all,_main}.cc ./*.o -o kernels-test
for cpu in cortex-a53 cortex-a76; do qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu $cpu ./kernels-test --gtest_brief=1; done
