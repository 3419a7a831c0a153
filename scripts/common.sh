# shellcheck shell=bash disable=SC2034 # The scripts that source this use the variables.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build_dir=${SUBCAT_BUILD:-$root/build}

# So that a clone, or another build folder, shares what has been compiled.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

build_packages=(
  g++ ccache meson ninja-build pkg-config fonts-dejavu-core
  libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev gstreamer1.0-{tools,plugins-base,plugins-good,plugins-bad,plugins-ugly,libav,x}
  libopencv-{core,imgproc,imgcodecs}-dev libdlib-dev lib{archive,exif,gif,heif,jpeg,mosquitto,png,blas,lapack,sqlite3}-dev
  lib{avcodec,avformat,swscale,csv,lcms2,tiff,webp}-dev glib-networking
  lib{dnnl,eigen3,hwy,tbb,cli11,pugixml,yaml-cpp,fmt,pango1.0}-dev nlohmann-json3-dev
)
test_packages=(libgtest-dev libgmock-dev libheif-examples opencv-doc ffmpeg jq openssl mosquitto{,-clients} pybind11-dev
  python3-{dev,gi,numpy,opencv,pil,pytest} gir1.2-{gst-plugins-base,gst-rtsp-server}-1.0)
# Debian 13 has libheif's encoders apart.
if grep -qs '^VERSION_ID="13' /etc/os-release; then test_packages+=(libheif-plugin-{aomenc,x265}); fi
with_python=(-Dpython=true -Dpython_program=/usr/bin/python3)
bench_packages=(libopencv-{objdetect,contrib}-dev opencv-doc time)

fail() {
  echo "dev: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_installed() {
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2> /dev/null) == installed ]]
}

# Installs those of the Debian packages that are missing. Elsewhere, meson will name what it lacks.
need() {
  command -v apt-get > /dev/null || return 0
  local missing=() package
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  # Two of these scripts may run at once.
  as_root flock /var/lock/subcat-dev apt-get update -qq >&2
  as_root flock /var/lock/subcat-dev env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" > /dev/null
}

# configure FOLDER OPTION...
configure() {
  if [[ -f $1/build.ninja ]]; then meson configure "$@" > /dev/null; else meson setup "${@:2}" "$1" "$root" > /dev/null; fi
}

# conda_environment NAME PACKAGE...: prints the environment's folder.
conda_environment() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/subcat/$1
  [[ -f $folder/.complete ]] || micromamba create -q -y -p "$folder" -c conda-forge "${@:2}" >&2 || return
  touch "$folder/.complete"
  echo "$folder"
}

# build_quietly FOLDER [TARGET...]
build_quietly() {
  ninja -C "$@" > "$1/ninja.log" || { cat "$1/ninja.log"; return 1; }
}

# One build serves the sanitizers and the fuzzers. A short run is over sooner than an optimised build.
configure_sanitized() {
  need "${build_packages[@]}" "${test_packages[@]}" clang libclang-rt-dev
  CXX="ccache clang++" configure "$root/build-sanitize" -Dtests=true -Dfuzzers=true -Db_sanitize=address,undefined \
    -Db_lundef=false -Doptimization=$((${FUZZ_SECONDS:-0} > 0)) \
    -Dcpp_args="-fsanitize-coverage=inline-8bit-counters,pc-table${FUZZ_SECONDS:+,trace-cmp} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
}

# compile_kernel_tests COMPILER OPTIMISATION FLAG...: makes objects in the working folder, without meson and so
# without most libraries. Only the kernels are optimised.
compile_kernel_tests() {
  rm -f ./*.o
  printf '#include "%s"\n' "$root"/lib/{image/{checks,color_scaler,image,owned_frame,scaled_frame},features/{extractor,feature_map,filter,hog/*}}.cpp > library.cpp
  printf '#include "%s"\n' "$root"/tests/lib/{features/hog_test,image/*,kernels/*}.cpp > tests.cpp
  local compile=(xargs -0 -n 1 -P "$(nproc)" ccache "$1" -c -std=c++20 -ffp-contract=off -fno-math-errno -Wall -Wextra -Werror
    -Wno-{missing-field-initializers,subobject-linkage} -DFMT_HEADER_ONLY -I"$root"/{lib,lib/include,tests/support} "${@:3}")
  printf '%s\0' tests.cpp library.cpp | "${compile[@]}"
  printf '%s\0' "$root"/lib/kernels/*.cpp | "${compile[@]}" "$2"
}

# run_tests FOLDER [SUITE...]: ends with the skipped tests and a count.
run_tests() {
  local status=0 log=$1/meson-logs/testlog.txt
  # Named suites build only what they need.
  local suites=("${@:2}")
  build_quietly "$1" "${suites[@]/#/suite-}"
  meson test -C "$1" --no-rebuild --print-errorlogs "${@:2}" || status=$?
  grep -A1 'test skipped' "$log" | grep -v '^--' || true
  grep '^SKIPPED ' "$log" || true
  # GoogleTest's word, and pytest's.
  count() { grep -cE "^\[ *$1 *\] .* ms\)$|\.py::.* $2 .*%\]$" "$log" || true; }
  echo "$(count OK PASSED) passed, $(count FAILED FAILED) failed, $(count SKIPPED SKIPPED) skipped"
  return "$status"
}
