#!/bin/bash
# Prints the second at which each scene of a video starts, and its label: scene-list.sh IN [MODEL]
set -o pipefail
gst-launch-1.0 -q filesrc location="${1:?name a video}" ! decodebin ! videoconvert ! subcatscene model="${2:-scenes15}" \
  ! subcatjson ! fakesink | jq -r '[.pts, .scene_label] | @tsv' | uniq --skip-fields=1
