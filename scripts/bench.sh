#!/bin/bash
# `rivals` and `jobs` are Python, `neon` needs qemu, and the other sections are tests/benchmarks/main.cpp's.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" "${test_packages[@]}" "${bench_packages[@]}" python3-venv
configure "$build_dir" -Dbenchmarks=true "${with_python[@]}" >&2
ninja -C "$build_dir" >&2

rivals() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/subcat/rivals
  if [[ ! -x $folder/bin/pnnx ]]; then
    /usr/bin/python3 -m venv --system-site-packages "$folder"
    "$folder/bin/pip" install -q 'numpy<2' onnx onnxruntime
    # Without OpenVINO's telemetry, and without the PyTorch and OpenCV that these would bring.
    "$folder/bin/pip" install -q --no-deps openvino ncnn pnnx
  fi
  "$root/dev" run "$folder/bin/python" -B "$root/tests/benchmarks/rivals/main.py"
  if grep -q avx512 /proc/cpuinfo; then
    ONEDNN_MAX_CPU_ISA=AVX2 "$root/dev" run "$folder/bin/python" -B "$root/tests/benchmarks/rivals/main.py"
  fi
}

(($#)) || set -- rivals network neon scaling jobs live hog detection reuse scenes
for section; do
  case $section in
    rivals) rivals ;;
    jobs) "$root/dev" run /usr/bin/python3 -B "$root/tests/benchmarks/jobs.py" ;;
    neon) "$root/scripts/count-neon.sh" ;;
    *) "$root/dev" run "$build_dir/tests/benchmarks/bench" "$section" ;;
  esac
done
