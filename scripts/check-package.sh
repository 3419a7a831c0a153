#!/bin/bash
# Installs a clone of the last commit, by meson, as Debian packages and by pip, deletes the clone, and uses each.
# The packages are really installed, and purged afterwards.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" git build-essential debhelper doxygen fakeroot ffmpeg lintian man-db opencv-doc python3-{dev,venv}
packages=(subcat gstreamer1.0-subcat libsubcat-dev libsubcat-train0 libsubcat0 subcat-models)
for package in "${packages[@]}"; do
  ! is_installed "$package" || fail "this check would replace the installed $package package; remove it first"
done
work=$(mktemp -d)
trap 'rm -rf "$work"; as_root flock /var/lock/subcat-dev dpkg --purge "${packages[@]}" &> /dev/null' EXIT
git clone -q "file://$root" "$work/clone"
cd "$work/clone"
# debhelper moves HOME, and the cache with it.
CCACHE_DIR=$(ccache --get-config cache_dir)
export CCACHE_DIR CCACHE_BASEDIR=$PWD
{
  # What is checked does not depend on optimisation, which is most of the time of a build.
  DEB_BUILD_OPTIONS=noopt dpkg-buildpackage --build=binary --no-sign &&
    meson configure obj-* --prefix "$work/prefix" --libdir lib && meson install -C obj-* &&
    /usr/bin/python3 -m venv "$work/venv" &&
    "$work/venv/bin/pip" install --config-settings=build-dir="$(echo obj-*)" \
      --config-settings=setup-args=-D{buildtype=plain,optimization=plain} . pytest supervision opencv-python-headless
} > "$work/log" 2>&1 || { tail -n 50 "$work/log"; exit 1; }
cp -r pipelines/opencv_app.cpp tests/{fixtures,python} "$work"
printf '#include <subcat/train.h>\nint main(int argc, char**) { if (argc > 1) subcat::train::train_detector({}); }' > "$work/training.cpp"
cd "$work"
rm -rf clone
unset GST_PLUGIN_PATH PYTHONPATH SUBCAT_MODEL_PATH
export GST_REGISTRY=$work/registry.bin

ffmpeg -v error -i /usr/share/doc/opencv-doc/examples/data/vtest.avi -vf fps=0.1 -q:v 2 walk.avi

use() {
  gst-launch-1.0 -q filesrc location=/usr/share/doc/opencv-doc/examples/data/vtest.avi ! decodebin ! subcatdetect ! subcatscene \
    ! subcatjson location=records.jsonl ! videoconvert ! pngenc snapshot=true ! filesink location=frame.png
  grep -q '"label":"person".*"scene_label"' records.jsonl
  subcat detect --model voc20 --threshold 0 frame.png | grep -q '"label":"person"'
  # Training must find the base network and its backgrounds, and learn the people that were just found.
  rm -rf set
  subcat detect walk.avi --export yolo --frames 6 -o set
  subcat train set --effort 0.1 -o trained.subcat > /dev/null
  subcat detect --model trained.subcat frame.png | grep -q '"label":"person"'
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

# Training is too slow without optimisation, and ./dev test has tried it.
venv/bin/pytest -q python -k 'not training'

errors=$(lintian ./*.changes 2>&1 | grep '^E:' | grep -v 'bogus-mail-host\|malformed-contact' || true)
[[ -z $errors ]] || fail "$errors"
for package in gstreamer1.0-subcat libsubcat0; do
  if dpkg-deb --field "$package"_*.deb Depends | grep -E 'opencv|dlib|dnnl|heif|train'; then fail "$package is too heavy"; fi
done
as_root flock /var/lock/subcat-dev dpkg --install ./*.deb > /dev/null
use
dpkg-deb --extract subcat_*.deb unpacked
man --local-file unpacked/usr/share/man/man1/subcat.1.gz | grep -c -- --review > /dev/null
[[ -x unpacked/usr/share/doc/subcat/pipelines/redact.sh && -f unpacked/usr/share/doc/subcat/docs/options.md ]]
