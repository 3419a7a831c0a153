#!/bin/bash
# A short, seeded run of each fuzzer; with FUZZ_SECONDS, a run of that length.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
configure_sanitized
folder=$root/build-sanitize
build_quietly "$folder" tests/fuzz/{model,annotation,tool}-fuzzer

cd "$folder"
mkdir -p corpus/{model,annotation,tool}
cp "$root"/models/recipes/* corpus/annotation
for name in a.{avi,gif,jpg,mkv,mp4,ogv,png,tif,ts,webp}; do
  ffmpeg -nostdin -v error -y -f lavfi -i testsrc=s=16x16:r=2 -f lavfi -i sine=r=8000 -t 1 -update 1 -pix_fmt yuv420p "corpus/tool/$name"
done
printf '%s\n' 'rtsp://me:p%40ss@[::1]:554/a?b=c&d=1#e' 15min 1.5GB '{"frame":0,"time":"2020"}' | split -l 1 - corpus/tool/text
cp "$root"/tests/fuzz/seeds/* corpus/annotation
for model in "$root"/tests/fixtures/{lamp,shapes,textures}*.subcat; do
  cp "$model" corpus/model
  head -c $((8 + $(od -An -tu8 -N8 "$model"))) "$model" | tail -c +9 | jq -j .__metadata__.description > "corpus/model/${model##*/}.json"
done
length=-runs=2000
[[ -z ${FUZZ_SECONDS-} ]] || length=-max_total_time=$FUZZ_SECONDS
for name in ${FUZZERS:-model annotation tool}; do
  # GStreamer's start-up makes GLib outgrow its table of quarks, which it never frees.
  options=${ASAN_OPTIONS-}
  [[ $name != tool ]] || options+=:detect_leaks=0
  ASAN_OPTIONS=$options timeout $((${FUZZ_SECONDS:-0} + 600)) "tests/fuzz/$name-fuzzer" -seed=1 "$length" -timeout=20 -rss_limit_mb=1500 "corpus/$name" > "$name.log" 2>&1 || { tail -n 60 "$name.log"; exit 1; }
  echo "$name: $(tail -n 1 "$name.log")"
done
