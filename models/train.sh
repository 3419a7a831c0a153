#!/bin/bash
# Trains a bundled model again: ./dev run models/train.sh person|scenes15|voc20
set -euo pipefail
models=$(dirname "$0")
data=${SUBCAT_DATA:-$models/../../shared/data}

case ${1-} in
  person)
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    # VOC gives the backgrounds and its upright people; INRIA's backgrounds hold unlabelled people.
    python3 "$models/upright_people.py" "$data/voc2007" > "$work/upright.json"
    subcat train "$work/upright.json" --positives "$data/inria/train.json" --parts 8 --cells 40 -o "$models/person.subcat"
    ;;
  scenes15)
    subcat train-scene "$data/scene15/train" -o "$models/scenes15.subcat"
    ;;
  voc20)
    "$models/../experiments/voc.py" model
    ;;
  *)
    echo "usage: $0 person|scenes15|voc20" >&2
    exit 2
    ;;
esac
