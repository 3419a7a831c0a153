#!/bin/bash
# One template against subcategories, on labels made by joining scene15's classes: ./dev run experiments/scenes.sh
set -euo pipefail
data=${SUBCAT_DATA:-$(dirname "$0")/../../shared/data}/scene15
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

group() {
  for category in "${@:2}"; do echo "$category,$1"; done
}
{
  group indoor bedroom kitchen living-room office store
  group natural coast forest mountain open-country
  group man-made highway industrial inside-city street suburb tall-building
} > "$work/related.csv"
{
  group a bedroom forest highway store tall-building
  group b coast industrial kitchen mountain street
  group c inside-city living-room office open-country suburb
} > "$work/unrelated.csv"

echo "| GIST; mean AP (mean accuracy) | indoor, natural, man-made | three groups of unrelated classes |"
echo "|---|--:|--:|"
for options in "-k 1" "" "--init fine-labels" "--method svm -k 1" "--method svm -k 10" "--method svm --init fine-labels" "--method structural -k 5"; do
  echo -n "| \`${options:-(defaults)}\` |"
  for table in "$work"/{related,unrelated}.csv; do
    # shellcheck disable=SC2086 # The options are words.
    subcat train-scene "$data" --groups "$table" --features gist $options -o "$work/m.subcat" &> "$work/log" || { cat "$work/log"; exit 1; }
    subcat eval "$data" --groups "$table" --model "$work/m.subcat" --json 2> /dev/null |
      jq -j '" \(.mean_ap * 10 | round / 10) (\(.mean_accuracy * 10 | round / 10)%) |"'
  done
  echo
done
