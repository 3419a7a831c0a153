#!/bin/sh
# Draws tracked objects on a video, and logs them: annotate.sh IN OUT.webm LOG.jsonl [MODEL]
exec subcat detect --track --model="${4:-person}" --output="${2:?name the output}" --log="${3:?name the log}" \
  -- "${1:?name a video}"
