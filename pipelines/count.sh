#!/bin/bash
# Prints how many objects crossed each line of a video: count.sh IN 'door:x1,y1,x2,y2;...' [MODEL]
set -o pipefail
gst-launch-1.0 -q filesrc location="${1:?name a video}" ! decodebin ! videoconvert ! subcatdetect model="${3:-person}" \
  ! subcattrack ! subcatcount lines="${2:?give the lines}" ! subcatjson ! fakesink | tail -n 1 | jq -c .lines
