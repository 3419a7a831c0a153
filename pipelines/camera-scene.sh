#!/bin/sh
# Shows a camera with its scene named: camera-scene.sh [MODEL]. SOURCE and SINK replace the two ends.
# shellcheck disable=SC2086 # They are pieces of a pipeline.
exec gst-launch-1.0 -q ${SOURCE:-v4l2src} ! decodebin ! videoconvert ! subcatscene model="${1:-scenes15}" \
  ! subcatoverlay ! videoconvert ! ${SINK:-autovideosink}
