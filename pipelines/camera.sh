#!/bin/sh
# Shows a camera with its objects tracked: camera.sh [MODEL]. SOURCE and SINK replace the two ends.
# shellcheck disable=SC2086 # They are pieces of a pipeline.
exec gst-launch-1.0 -q ${SOURCE:-v4l2src} ! decodebin ! videoconvert ! subcatdetect model="${1:-person}" ! subcattrack \
  ! subcatoverlay ! videoconvert ! ${SINK:-autovideosink}
