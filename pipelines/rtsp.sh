#!/bin/sh
# Prints what a network camera sees, as JSON Lines: rtsp.sh rtsp://HOST/PATH [MODEL]
exec gst-launch-1.0 -q rtspsrc location="${1:?name a stream}" latency=100 protocols=tcp ! application/x-rtp,media=video \
  ! decodebin ! videoconvert ! subcatdetect model="${2:-person}" ! subcattrack ! subcatjson ! fakesink sync=true
