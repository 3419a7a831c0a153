#!/bin/bash
# The tests that use threads, under ThreadSanitizer. It cannot see inside Debian's oneTBB, so those that hand work
# to oneTBB's own threads are left out; the pyramid, which is what such threads share, is tested with plain ones.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}"
folder=$root/build-threads
configure "$folder" -Dtests=true -Db_sanitize=thread -Db_lundef=false -Doptimization=0
build_quietly "$folder" plugins/libgstsubcat.so tests/threads-test
export GST_PLUGIN_PATH=$folder/plugins GST_REGISTRY_FORK=no GST_REGISTRY=$folder/registry.bin G_SLICE=always-malloc
TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1" "$folder/tests/threads-test" --gtest_brief=1
