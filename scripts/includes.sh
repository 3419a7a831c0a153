#!/bin/bash
# Checks that includes point one way. docs/architecture.md draws the same rules.
set -euo pipefail
cd "$(dirname "$0")/.."

# "public:PART" is a part's public headers alone.
core="public:lib/image public:lib/features public:lib/detect public:lib/scene public:lib/track public:lib/redact public:lib/io"
trainers="$core lib/kernels lib/image lib/features lib/detect lib/io lib/picture lib/dataset lib/eval"
# Beside the public headers, front ends get only the means to read files, text and pictures.
front_ends="$core public:lib/dataset public:lib/eval public:lib/train/common lib/picture picture/codecs/color_space.h
  io/bounded_json.h io/files.h io/folders.h io/text.h"

# What each part may include besides itself and `base`. A file belongs to the deepest part that holds it.
declare -A uses=(
  [base]=""
  [lib/kernels]="subcat/image.h subcat/features.h subcat/filter.h subcat/hog.h subcat/model.h"
  [lib/runtime]=""
  [lib/image]="lib/kernels"
  [lib/features]="lib/kernels lib/image"
  [lib/detect]="lib/image lib/features"
  [lib/detect/hog]="lib/kernels lib/image lib/features lib/detect"
  [lib/detect/net]="lib/kernels lib/image lib/features lib/detect"
  [lib/scene]="lib/kernels lib/image lib/features lib/detect lib/detect/net"
  [lib/track]="lib/image"
  [lib/redact]="lib/image lib/detect lib/track"
  [lib/io]="subcat/shape.h lib/features lib/detect lib/detect/net lib/scene lib/track"
  [lib/gst]="$core"
  [lib/media]="gst/pointers.h"
  [lib/picture/codecs]="subcat/image.h"
  [lib/picture]="lib/image lib/io lib/picture/codecs"
  [lib/dataset]="lib/io lib/picture"
  [lib/eval]="lib/io lib/picture lib/dataset lib/detect"
  [lib/train/common]="$trainers"
  [lib/train/hog]="$trainers lib/train/common lib/detect/hog"
  [lib/train/net]="$trainers lib/train/common lib/detect/net"
  [lib/train/scene]="$trainers lib/train/common lib/detect/net lib/scene"
  [lib/train]="$trainers lib/train/common lib/train/hog lib/train/net"
  [models]="$trainers lib/detect/net lib/train/net"
  [plugins]="$core lib/gst"
  [pipelines]="$core"
  [python]="$front_ends io/record_json.h"
  [tools/console]="$front_ends"
  [tools/video]="$front_ends lib/gst media/media.h tools/console"
  [tools/output]="$front_ends lib/gst tools/console tools/video"
  [tools/job]="$front_ends lib/gst tools/console tools/video tools/output"
  [tools/counting]="$front_ends lib/gst tools/console tools/video tools/output tools/job"
  [tools/report]="$front_ends lib/gst tools/console tools/video"
  [tools]="$front_ends lib/gst tools/console tools/video tools/output tools/job tools/counting tools/report"
)
declare -A declares=(
  [base]="box cells detection error export progress"
  [lib/image]="image scaled_frame shape"
  [lib/features]="features filter gist glyphs hog hog_meta pyramid"
  [lib/detect]="backend calibration detector model"
  [lib/scene]="scene_classifier scene_model scene_smoother"
  [lib/track]="counter stillness tracker"
  [lib/redact]="censor hindsight redaction redactor"
  [lib/io]="outputs record"
  [lib/picture]="likeness"
  [lib/dataset]="dataset"
  [lib/eval]="evaluation precision_recall"
  [lib/train/common]="scene_training train"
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
  allowed=" $from base ${uses[$from]//$'\n'/ } "
  case $name in
    gst/video/* | gst/gst.h | gst/base/* | gst/app/* | pango/*)
      [[ $from =~ ^(lib/gst|lib/media|plugins|pipelines|tools) || $file == */hog_meta.h ]] ;;
    opencv2/* | dlib/* | dnnl.hpp | jpeglib.h | libexif/*)
      [[ $from =~ ^(lib/(picture|dataset|eval|train)|models|pipelines|python|tools) && $file != lib/include/* ]] ;;
    subcat/*)
      find_part "lib/include/$name"
      [[ $allowed == *" $part "* || $allowed == *" $name "* || $allowed == *" public:$part "* ]] ;;
    *)
      part=
      for top in lib tools; do [[ ! -f $top/$name ]] || find_part "$top/$name"; done
      [[ $name != ../* && (-z $part || $allowed == *" $name "* || ($allowed == *" $part "* && $file != lib/include/*)) ]] ;;
  esac || complain "$file:$line: $from must not include $name"
done < <(grep -rn --include='*.h' --include='*.cpp' '^#include [<"]' lib models pipelines plugins python tools)
exit "$status"
