#!/bin/bash
# Trains a bundled model again: ./dev run models/train.sh base|face|person|voc20|scenes15|pedestrian
# The networks resume if they are stopped. face and person share their first stages, which are kept.
set -euo pipefail
models=$(dirname "$0")
# shellcheck source=scripts/common.sh
source "$models/../scripts/common.sh"
data=${SUBCAT_DATA:-$root/../shared/data}
work=${XDG_CACHE_HOME:-$HOME/.cache}/subcat

teacher() {
  local folder
  folder=$(conda_environment teacher pytorch-cpu transformers pillow timm pip)
  "$folder/bin/python" -m pip install -q opencv-python-headless
  "$folder/bin/python" "$models/trainer/$1" "${@:2}"
}

store_teacher_maps() {
  {
    sed "s|.*|$data/voc2007/JPEGImages/&.jpg|" "$data/voc2007/ImageSets/Main/train.txt"
    find "$data"/{faces,inria,scene15}/train -type f
  } | teacher teacher_maps.py "$work/teacher-maps"
}

trainer() {
  ninja -C "$build_dir" models/trainer/train-bundled
  "$build_dir/models/trainer/train-bundled" "$data" "$@"
}

# course RECIPE
course() {
  store_teacher_maps
  [[ -f $work/teacher-labels.json ]] || teacher teacher_labels.py "$data" "$work/teacher-labels.json"
  trainer "$1" "$work" "$models"
  rm "$work/$1".{tuning,finishing}
}

case ${1-} in
  base)
    store_teacher_maps
    trainer network "$work/teacher-maps" "$work/base.state" "$models/base.subcat" --steps 52000
    trainer backgrounds "$models/base.subcat" "$models/backgrounds.jpg" --across 18 --steps 100
    rm "$work/base.state"
    ;;
  face | person | voc20) course "$1" ;;
  scenes15) subcat train-scene "$data/scene15/train" --from voc20 -o "$models/scenes15.subcat" ;;
  pedestrian)
    mkdir -p "$work"
    # VOC gives the backgrounds and its upright people; INRIA's backgrounds hold unlabelled people.
    python3 "$models/upright_people.py" "$data/voc2007" > "$work/upright.json"
    subcat train "$work/upright.json" --positives "$data/inria/train.json" --parts 8 --cells 40 -o "$models/pedestrian.subcat"
    ;;
  *)
    echo "usage: $0 base|face|person|voc20|scenes15|pedestrian" >&2
    exit 2
    ;;
esac
