#!/bin/bash
# Prints how many objects crossed each line of a video: count.sh IN 'door:x1,y1,x2,y2;...' [MODEL]
set -o pipefail
subcat count --model="${3:-person}" --line="${2:?give the lines}" -- "${1:?name a video}" \
  | jq -c '.lines // empty | map_values({forward, backward})'
