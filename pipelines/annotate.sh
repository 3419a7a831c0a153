#!/bin/sh
# Draws tracked objects on a video, and logs them: annotate.sh IN OUT.webm LOG.jsonl [MODEL]
exec gst-launch-1.0 -q filesrc location="${1:?name a video}" ! decodebin ! videoconvert \
  ! subcatdetect model="${4:-person}" ! subcattrack ! subcatjson location="${3:?name the log}" ! subcatoverlay \
  ! videoconvert ! vp8enc deadline=1 cpu-used=8 target-bitrate=4000000 ! webmmux ! filesink location="${2:?name the output}"
