#!/bin/bash
# Checks that includes point one way. docs/architecture.md draws the same rules.
set -euo pipefail
cd "$(dirname "$0")/.."

# What each part may include besides itself and `base`. A file belongs to the deepest part that holds it.
declare -A uses=(
  [base]=""
  [lib/kernels]="subcat/image.h subcat/features.h subcat/filter.h subcat/hog.h subcat/model.h"
  [lib/runtime]=""
  [lib/image]="lib/kernels"
  [lib/features]="lib/kernels lib/image"
  [lib/detect]="lib/kernels lib/image lib/features"
  [lib/scene]="lib/kernels lib/image lib/features"
  [lib/track]="lib/image"
  [lib/redact]="lib/image lib/detect lib/track"
  [lib/io]="subcat/shape.h lib/features lib/detect lib/scene lib/track"
  [lib/gst]="public"
  [lib/codecs]="subcat/image.h"
  [lib/media]="gst/pointers.h"
  [lib/train]="public lib/codecs lib/kernels lib/image lib/features lib/detect lib/scene lib/io"
  [plugins]="public lib/gst"
  [tools]="public features/net/network.h lib/io lib/gst lib/train media/media.h codecs/color_space.h"
)
declare -A declares=(
  [base]="box cells detection error export"
  [lib/image]="image scaled_frame shape"
  [lib/features]="features filter gist glyphs hog hog_meta pyramid"
  [lib/detect]="calibration detector model"
  [lib/scene]="scene_classifier scene_model scene_smoother"
  [lib/track]="counter stillness tracker"
  [lib/redact]="censor hindsight redaction"
  [lib/io]="outputs record"
  [lib/train]="progress train"
)

declare -A owner
for part in "${!declares[@]}"; do
  for name in ${declares[$part]}; do owner[lib/include/subcat/$name.h]=$part; done
done

# Sets `part`; to nothing if the file is in none.
find_part() {
  part=${owner[$1]-}
  local folder=$1
  while [[ -z $part && $folder == */* ]]; do
    folder=${folder%/*}
    [[ ! -v uses[$folder] ]] || part=$folder
  done
}

status=0
complain() {
  echo "$*" >&2
  status=1
}

for header in lib/include/subcat/*.h; do
  [[ -v owner[$header] ]] || complain "$header: name its folder in $0"
done
while IFS=: read -r file line text; do
  find_part "$file"
  from=$part
  [[ -n $from ]] || { complain "$file: is in no part that $0 knows"; continue; }
  name=${text#*[<\"]}
  name=${name%[>\"]*}
  allowed=" $from base ${uses[$from]} "
  case $name in
    gst/video/* | gst/gst.h | gst/base/* | gst/app/* | pango/*)
      [[ $from =~ ^(lib/gst|lib/media|plugins|tools)$ || $file == */hog_meta.h ]] ;;
    opencv2/* | dlib/* | dnnl.hpp | jpeglib.h | libexif/*) [[ $from =~ ^(lib/codecs|lib/train|tools)$ && $file != lib/include/* ]] ;;
    subcat/*)
      find_part "lib/include/$name"
      [[ $allowed == *" $part "* || $allowed == *" $name "* || ($allowed == *" public "* && $part != lib/train) ]] ;;
    *)
      find_part "lib/$name"
      [[ (! -f lib/$name && $name != ../*) || $allowed == *" $name "* ]] || [[ -n $part && $allowed == *" $part "* && $file != lib/include/* ]] ;;
  esac || complain "$file:$line: $from must not include $name"
done < <(grep -rn --include='*.h' --include='*.cpp' '^#include [<"]' lib plugins tools)
exit "$status"
