#!/bin/bash
# The element tests on conda-forge's GStreamer 1.28, whose own ioutracker must also track our detections.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
if ! command -v micromamba > /dev/null; then
  echo "GStreamer 1.28 skipped: micromamba is not installed"
  exit
fi
need "${build_packages[@]}" "${test_packages[@]}"
conda=$(conda_environment gstreamer-1.28 gstreamer=1.28 gst-plugins-{base,good,bad})
folder=$root/build-analytics
export PKG_CONFIG_PATH=$conda/lib/pkgconfig
# What Debian's OpenCV loads must come from conda too, with conda's libstdc++. An RPATH reaches that far.
configure "$folder" -Dtests=true -Dwerror=true -Doptimization=0 \
  -Dcpp_link_args=-Wl,--allow-shlib-undefined,--disable-new-dtags
build_quietly "$folder" plugins/libgstsubcat.so tests/{plugins,threads}-test
# shellcheck disable=SC2046 # The flags are words.
c++ -std=c++20 -Wall -Wextra -Werror -DGST_USE_UNSTABLE_API -DSUBCAT_SOURCE_DIR="\"$root\"" "$root/tests/analytics/ioutracker_test.cpp" \
  $(pkg-config --cflags --libs gstreamer-{analytics,app,video}-1.0 gtest_main) -Wl,-rpath,"$conda/lib" -o "$folder/tests/analytics-test"
export PATH=$conda/bin:$PATH GST_PLUGIN_PATH=$folder/plugins GST_REGISTRY=$folder/registry.bin
# Debian's Python is bound to Debian's GStreamer, and the soak of 100,000 frames needs an optimised build.
for suite in analytics plugins threads; do
  "$folder/tests/$suite-test" --gtest_brief=1 --gtest_filter='-Python.*:Soak.Memory*'
done
