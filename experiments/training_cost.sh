#!/bin/bash
# The time and memory of training, on an idle machine: ./dev run experiments/training_cost.sh.
# Needs the packages time and python3-pil.
set -euo pipefail
data=$(realpath "${SUBCAT_DATA:-$(dirname "$0")/../../shared/data}")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

measure() {
  /usr/bin/time -o cost -f '%e %M' subcat "${@:2}" -o m.subcat &> log || { cat log; exit 1; }
  awk -v name="$1" '{ printf "| %s | %.0f | %.0f |\n", name, $1, $2 / 1024 }' cost
}

mkdir -p tenth/ImageSets/Main
ln -s "$data"/voc2007/{Annotations,JPEGImages} tenth
awk 'NR % 10 == 0' "$data/voc2007/ImageSets/Main/train.txt" > tenth/ImageSets/Main/train.txt

# Overlapping crops stand in for a large set. They are good for timing only.
/usr/bin/python3 - "$data/scene15/train" <<'END'
import random, sys
from pathlib import Path
from PIL import Image

random.seed(1)
pictures = sorted(Path(sys.argv[1]).glob("*/*"))
for i in range(20000):
    source = pictures[i % len(pictures)]
    folder = Path("crops", str((i % len(pictures) // 20) % 15))
    folder.mkdir(parents=True, exist_ok=True)
    x, y = random.randrange(72), random.randrange(72)
    Image.open(source).crop((x, y, x + 128, y + 128)).save(folder / f"{i}.jpg")
END

echo "| Training | seconds | peak MB |"
echo "|---|--:|--:|"
measure "scene15: 1,500 pictures" train-scene "$data/scene15/train"
measure "20,000 scenes of 128x128 in 15 labels" train-scene crops
measure "VOC horse: 2,500 pictures" train "$data/voc2007" --label horse --features hog
measure "VOC car, \`--parts 8\`" train "$data/voc2007" --label car --parts 8
measure "VOC car, 250 pictures, \`-k 4 --memory 500MB\`" train tenth --label car --features hog -k 4 --memory 500MB
measure "VOC car, 2,500 pictures, \`-k 4 --memory 500MB\`" train "$data/voc2007" --label car --features hog -k 4 --memory 500MB
