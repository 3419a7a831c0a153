#!/bin/sh
# Writes a copy of a video with its people pixelated, and without sound: redact.sh IN OUT.webm [MODEL]
exec subcat redact --no-audio --model="${3:-person}" --output="${2:?name the output}" -- "${1:?name a video}"
