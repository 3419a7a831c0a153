#!/bin/bash
# Prints the second at which each scene of a video starts, and its label: scene-list.sh IN [MODEL]
set -o pipefail
subcat classify --model="${2:-scenes15}" -- "${1:?name a video}" | jq -r '[.pts + 0, .scene_label] | @tsv' \
  | uniq --skip-fields=1
