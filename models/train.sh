#!/bin/bash
# Trains a bundled model again: ./dev run models/train.sh base|person|scenes15|voc20
set -euo pipefail
models=$(dirname "$0")
data=${SUBCAT_DATA:-$models/../../shared/data}

case ${1-} in
  base)
    # shellcheck source=scripts/common.sh
    source "$models/../scripts/common.sh"
    work=${XDG_CACHE_HOME:-$HOME/.cache}/subcat
    python=$(conda_environment teacher pytorch-cpu transformers pillow)/bin/python
    {
      sed "s|.*|$data/voc2007/JPEGImages/&.jpg|" "$data/voc2007/ImageSets/Main/train.txt"
      find "$data"/{faces,inria,scene15}/train -type f
    } | "$python" "$models/base/teacher.py" "$work/teacher-maps"
    ninja -C "$build_dir" models/base/train-base
    "$build_dir/models/base/train-base" "$data" network "$work/teacher-maps" "$work/base.state" "$models/base.subcat" --steps 52000
    "$build_dir/models/base/train-base" "$data" backgrounds "$models/base.subcat" "$models/backgrounds.jpg" --across 18 --steps 100
    rm "$work/base.state"
    ;;
  person)
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    # VOC gives the backgrounds and its upright people; INRIA's backgrounds hold unlabelled people.
    python3 "$models/upright_people.py" "$data/voc2007" > "$work/upright.json"
    subcat train "$work/upright.json" --positives "$data/inria/train.json" --parts 8 --cells 40 -o "$models/person.subcat"
    ;;
  scenes15)
    subcat train-scene "$data/scene15/train" --features gist+hog -o "$models/scenes15.subcat"
    ;;
  voc20)
    "$models/../experiments/voc.py" model
    ;;
  *)
    echo "usage: $0 base|person|scenes15|voc20" >&2
    exit 2
    ;;
esac
