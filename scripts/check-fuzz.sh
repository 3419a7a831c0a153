#!/bin/bash
# A short, seeded run of each fuzzer; with FUZZ_SECONDS, a run of that length.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need "${build_packages[@]}" clang libclang-rt-dev jq
folder=$root/build-fuzz
# A short run is over sooner than an optimised build.
CXX=clang++ configure "$folder" -Dfuzzers=true -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=$((${FUZZ_SECONDS:-0} > 0)) \
  -Dcpp_args="-fsanitize=fuzzer-no-link -fno-sanitize-recover=all"
ninja -C "$folder" tests/fuzz/{model,annotation}-fuzzer > "$folder/ninja.log" || { cat "$folder/ninja.log"; exit 1; }

cd "$folder"
mkdir -p corpus/{model,annotation}
cp "$root"/tests/fuzz/seeds/* corpus/annotation
for model in "$root"/tests/fixtures/*.subcat; do
  cp "$model" corpus/model
  head -c $((8 + $(od -An -tu8 -N8 "$model"))) "$model" | tail -c +9 | jq -j .__metadata__.description > "corpus/model/${model##*/}.json"
done
length=-runs=2000
[[ -z ${FUZZ_SECONDS-} ]] || length=-max_total_time=$FUZZ_SECONDS
for name in ${FUZZERS:-model annotation}; do
  "tests/fuzz/$name-fuzzer" -seed=1 "$length" -timeout=20 -rss_limit_mb=1500 "corpus/$name" > "$name.log" 2>&1 || { tail -n 60 "$name.log"; exit 1; }
  echo "$name: $(tail -n 1 "$name.log")"
done
