#!/bin/bash
# Installs a clone of the last commit, by meson and as a Debian package, deletes the clone, and uses each.
# The package is really installed, and purged afterwards.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" git build-essential debhelper fakeroot opencv-doc
! is_installed subcat || fail "this check would replace the installed subcat package; remove it first"
work=$(mktemp -d)
trap 'rm -rf "$work"; ! is_installed subcat || as_root dpkg --purge subcat > /dev/null' EXIT
git clone -q "file://$root" "$work/clone"
cd "$work/clone"
{
  # What is checked does not depend on optimisation, which is most of the time of a build.
  DEB_BUILD_OPTIONS=noopt dpkg-buildpackage --build=binary --no-sign &&
    meson configure obj-* --prefix "$work/prefix" --libdir lib && meson install -C obj-*
} > "$work/log" 2>&1 || { tail -n 50 "$work/log"; exit 1; }
cp pipelines/opencv_app.cpp "$work"
printf '#include <subcat/train.h>\nint main(int argc, char**) { if (argc > 1) subcat::train::train_detector({}); }' > "$work/training.cpp"
cd "$work"
rm -rf clone
unset GST_PLUGIN_PATH SUBCAT_MODEL_PATH
export GST_REGISTRY=$work/registry.bin

use() {
  gst-launch-1.0 -q filesrc location=/usr/share/doc/opencv-doc/examples/data/vtest.avi ! decodebin ! subcatdetect ! subcatscene \
    ! subcatjson location=log ! videoconvert ! pngenc snapshot=true ! filesink location=frame.png
  grep -q '"label":"person".*"scene_label"' log
  subcat detect --model voc20 --threshold 0 frame.png | grep -q '"label":"person"'
  # Training must find the base network and its backgrounds.
  mkdir -p set && cp frame.png set/a.png && cp frame.png set/b.png
  echo '0 0.352 0.457 0.04 0.156' | tee set/{a,b}.txt > /dev/null
  subcat train set --effort 0.1 -o trained.subcat > log 2>&1 || grep -q 'finds nothing' log
  # shellcheck disable=SC2046 # The flags are words.
  c++ -std=c++20 opencv_app.cpp $(pkg-config --cflags --libs subcat) -isystem /usr/include/opencv4 -lopencv_{core,imgcodecs} \
    -Wl,-rpath,"$(pkg-config --variable=libdir subcat)"
  [[ $(./a.out frame.png) == person* ]]
  # shellcheck disable=SC2046 # The flags are words.
  c++ -std=c++20 training.cpp $(pkg-config --cflags --libs subcat-train) -Wl,-rpath,"$(pkg-config --variable=libdir subcat)"
  LD_BIND_NOW=1 ./a.out
  echo "$(command -v subcat), its plugin and its libraries work."
}
(
  export PATH=$work/prefix/bin:$PATH GST_PLUGIN_PATH=$work/prefix/lib/gstreamer-1.0 PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig
  use
)
rm -r prefix
as_root dpkg --install subcat_*.deb > /dev/null
use
