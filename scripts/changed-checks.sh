#!/bin/bash
# Runs each named check, unless it last passed on this machine with the same inputs and system packages.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

kernels="lib/kernels lib/image lib/features lib/include tests/lib/kernels tests/lib/image tests/lib/features tests/support"
declare -A inputs=(
  [arm]=$kernels
  [highway]=$kernels
  [onednn]="lib/train/net lib/detect/net"
  [analytics]="plugins lib/gst lib/include tests/analytics tests/plugins tests/support"
  [package]="debian python pipelines lib/include lib/io models/*.subcat pyproject.toml *meson* docs/Doxyfile tests/python"
)
passed=${XDG_CACHE_HOME:-$HOME/.cache}/subcat/passed
mkdir -p "$passed"

digest() {
  local paths
  read -ra paths <<< "${inputs[$1]} scripts/common.sh scripts/check-$1.sh"
  { git ls-files -z -- "${paths[@]}" | xargs -0 sha256sum && dpkg-query -W "${build_packages[@]}"; } | sha256sum
}

for name; do
  if [[ -f $passed/$name && $(< "$passed/$name") == "$(digest "$name")" ]]; then
    echo "== $name has passed with these inputs"
    continue
  fi
  ./dev check "$name"
  digest "$name" > "$passed/$name"
done
