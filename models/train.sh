#!/bin/bash
# Trains a bundled model again: ./dev run models/train.sh NAME [PICTURES]
# NAME is coco, base, face, person, voc20, scenes15 or pedestrian; or labels, for the teachers' boxes in labels/.
# PICTURES is the folder with the repositories of sources.toml. A stopped run resumes.
# EFFORT scales the steps. coco goes on from the bundled file's stage, or from AFTER_STAGE=0.
set -euo pipefail
models=$(realpath "$(dirname "$0")")
# shellcheck source=scripts/common.sh
source "$models/../scripts/common.sh"
data=$(realpath "${SUBCAT_DATA:-$root/../shared/data}")
pictures=${2:+$(realpath "$2")}
work=${XDG_CACHE_HOME:-$HOME/.cache}/subcat
mkdir -p "$work"
cd "$work"

# teacher SCRIPT ARGUMENT...
teacher() {
  local folder
  folder=$(conda_environment teacher pytorch-cpu transformers pillow timm pip)
  "$folder/bin/python" -m pip install -q opencv-python-headless openvino nncf
  "$folder/bin/python" -B "$models/teachers/$1" "${@:2}"
}

run_teachers_on_voc() {
  {
    sed "s|.*|$data/voc2007/JPEGImages/&.jpg|" "$data/voc2007/ImageSets/Main/train.txt"
    find "$data"/{faces,inria,scene15}/train -type f
  } | teacher dinov2_maps.py teacher-maps
  [[ -f voc-and-faces.json ]] || teacher voc_labels.py "$data" .
}

# stage RECIPE NUMBER START ARGUMENT...: writes RECIPE-NUMBER.subcat, unless an earlier run has.
stage() {
  [[ -f $1-$2.subcat ]] || subcat train --recipe "$models/recipes/$1.yaml" --stage "$2" --from "$3" "${@:4}" \
    --init aspect --no-calibration --effort "${EFFORT:-1}" -o "$1-$2.subcat"
}

people_stages() {
  run_teachers_on_voc
  stage people 1 base voc-and-faces.json --label face --label person
  stage people 2 people-1.subcat voc-and-faces.json --label face --label person
}

case ${1-} in
  labels) teacher label_pictures.py "$data" "${pictures:?name the folder of the pictures}" teachers "$models/labels" ;;
  coco)
    [[ -f mobilenet.weights ]] || teacher mobilenet.py "$data/inria/train" mobilenet.weights
    [[ -f coco.json ]] || teacher coco_labels.py "$data" "${pictures:?name the folder of the pictures}" .
    # The bundled file says which stage it has been through, so a run can go on from it.
    done=${AFTER_STAGE:-$(subcat inspect coco | grep -o '"stage":[0-9]*' | cut -d: -f2)}
    for ((number = done + 1; number <= $(grep -c '^steps:' "$models/recipes/coco.yaml"); ++number)); do
      stage coco $number coco coco.json --memory 500MB
      mv coco-$number.subcat "$models/coco.subcat"
    done
    ;;
  base)
    run_teachers_on_voc
    stage base 1 base "$data/voc2007" --positives "$data/faces/train.json" --positives "$data/inria/train.json"
    mv base-1.subcat "$models/base.subcat"
    ninja -C "$build_dir" models/backgrounds/synthesize-backgrounds
    "$build_dir/models/backgrounds/synthesize-backgrounds" "$models/base.subcat" "$data/voc2007" "$models/backgrounds.jpg"
    ;;
  face)
    people_stages
    for number in 3 4 5; do stage people $number people-$((number - 1)).subcat voc-and-faces.json --label face; done
    mv people-5.subcat "$models/face.subcat"
    ;;
  person)
    people_stages
    stage people 6 people-2.subcat voc-and-faces.json --label person
    mv people-6.subcat "$models/person.subcat"
    ;;
  voc20)
    run_teachers_on_voc
    mapfile -t labels < <(jq -r '.categories[].name | select(. != "face") | "--label=" + .' voc-and-faces.json | sort)
    stage voc20 1 base voc-and-faces.json "${labels[@]}"
    mv voc20-1.subcat "$models/voc20.subcat"
    ;;
  scenes15) subcat train-scene "$data/scene15/train" --from voc20 -o "$models/scenes15.subcat" ;;
  pedestrian)
    # VOC gives the backgrounds and its upright people; INRIA's backgrounds hold unlabelled people.
    python3 "$models/upright_people.py" "$data/voc2007" > upright.json
    subcat train upright.json --positives "$data/inria/train.json" --parts 8 --cells 40 -o "$models/pedestrian.subcat"
    ;;
  *) fail "usage: $0 labels|coco|base|face|person|voc20|scenes15|pedestrian [PICTURES]" ;;
esac
