#!/bin/sh
# Writes a copy of a video with its people pixelated, and without sound: redact.sh IN OUT.webm [MODEL]
exec gst-launch-1.0 -q filesrc location="${1:?name a video}" ! decodebin ! videoconvert \
  ! subcatdetect model="${3:-person}" ! subcattrack ! subcatredact \
  ! videoconvert ! vp8enc deadline=1 cpu-used=8 target-bitrate=4000000 ! webmmux ! filesink location="${2:?name the output}"
