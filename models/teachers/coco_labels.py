#!/usr/bin/env python3
"""Gives every training picture COCO's 80 labels, as COCO JSON: coco_labels.py DATA PICTURES FOLDER

A data set's own boxes are kept, and the rest are the teacher's, from the folder labels/. What the teacher is unsure of
is marked as neither an object nor background. Large pictures get smaller copies, which are quicker to decode.
"""

import json
import lzma
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
from boxes import VOC_NAMES, Box, coco_boxes, voc_boxes
from detr import MODEL
from transformers import AutoConfig

LABELS = Path(__file__).parent.parent / "labels"
COCO_BOXES = "okok009/def_conv_CareAround/val2017.txt"
SURE = 85  # The teacher's score, in percent.
DOUBTFUL = 40
HELD_OUT_EVERY = 5  # Of COCO's pictures.
MOST_HEIGHT = 520


@dataclass
class Picture:
    path: Path
    width: int
    height: int
    boxes: list[Box]


def coco_names() -> dict[int, str]:
    names = AutoConfig.from_pretrained(MODEL).id2label
    return {number: name for number, name in names.items() if name != "N/A"}


def listed_boxes(file: Path, names: dict[int, str]) -> dict[str, list[Box]]:
    """The list has no crowd flags, so a box is taken for a crowd if it holds many of its label."""
    known = {}
    for line in file.read_text().splitlines():
        path, *entries = line.split()
        rows = [[int(value) for value in entry.split(",")] for entry in entries]
        boxes = [Box(names[number], x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2, number in rows]
        for box in boxes:
            same = [other for other in boxes if other.label == box.label]
            box.crowd = len(same) > 10 and box is same[-1] and sum(other.lies_in(box) for other in same) > 3
        known[path.rsplit("/")[-1]] = boxes
    return known


def teachers_boxes(rows: list[tuple[str, int, int, int, int, int]]) -> list[Box]:
    boxes: list[Box] = []
    for label, score, x, y, width, height in rows:
        box = Box(label, x, y, width, height, unsure=score < SURE)
        repeats = any(old.iou(box) > 0.7 and (old.label == label or not box.unsure) for old in boxes)
        if label not in ("face", "N/A") and score >= DOUBTFUL and width > 0 and height > 0:
            box.unsure |= repeats
            if not any(old.iou(box) > 0.5 and old.label == label and not old.unsure for old in boxes):
                boxes.append(box)
    return boxes


def with_own(own: list[Box], labels: set[str], found: list[Box]) -> list[Box]:
    """`own` is complete for `labels`, but for small objects that were passed over."""
    extra = []
    for box in found:
        if box.label not in labels:
            extra.append(replace(box, unsure=box.unsure or any(old.iou(box) > 0.6 for old in own)))
        elif not box.unsure and not any(old.iou(box) > 0.3 for old in own):
            extra.append(replace(box, unsure=True))
    return own + extra


def labelled_pictures(data: Path, pictures: Path, names: dict[int, str]) -> Iterator[tuple[str, Picture]]:
    complete = {
        "minto5z/coco_yolo": listed_boxes(pictures / COCO_BOXES, names),
        "developer0hye/COCO128": coco_boxes(pictures / "developer0hye/COCO128/annotations/instances_train2017.json"),
    }
    to_coco = {voc: coco for coco, voc in VOC_NAMES.items()}
    for file in sorted(LABELS.glob("*.xz")):
        heading, *entries = map(json.loads, lzma.decompress(file.read_bytes()).splitlines())
        source = heading["source"]
        for entry in (entry for entry in entries if "boxes" in entry):
            path = (pictures if "/" in source else data) / source / entry["path"]
            boxes = teachers_boxes(entry["boxes"])
            if source in complete:
                boxes = complete[source].get(path.name, [])
            elif source == "voc2007":
                own = voc_boxes(data / f"voc2007/Annotations/{path.stem}.xml")
                boxes = with_own([replace(box, label=to_coco[box.label]) for box in own], set(VOC_NAMES), boxes)
            yield source, Picture(path, entry["width"], entry["height"], boxes)


def small_enough(picture: Picture, copy: Path) -> Picture:
    if picture.height <= 1.25 * MOST_HEIGHT and picture.path.suffix.lower() != ".png":
        return picture
    scale = min(MOST_HEIGHT / picture.height, 1)
    size = round(scale * picture.width), round(scale * picture.height)
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(copy), cv2.resize(cv2.imread(str(picture.path)), size, interpolation=cv2.INTER_AREA))
    return Picture(copy, *size, [box.scaled(scale) for box in picture.boxes])


def as_coco(pictures: list[Picture], names: dict[int, str]) -> str:
    numbers = {name: number for number, name in names.items()}
    images = [
        {"id": i, "file_name": str(each.path), "width": each.width, "height": each.height}
        for i, each in enumerate(pictures)
    ]
    annotations = [
        box.as_annotation(each.width, each.height) | {"image_id": i, "category_id": numbers[box.label]}
        for i, each in enumerate(pictures)
        for box in each.boxes
    ]
    categories = [{"id": number, "name": name} for number, name in names.items()]
    return json.dumps({"images": images, "categories": categories, "annotations": annotations})


def main(data: Path, pictures: Path, out: Path) -> None:
    names = coco_names()
    by_source: dict[str, list[Picture]] = {"voc2007": [], "inria": [], "minto5z/coco_yolo": []}
    for source, picture in labelled_pictures(data, pictures, names):
        kept = by_source.setdefault(source, [])
        kept.append(small_enough(picture, out / "copies" / source / f"{len(kept)}.jpg"))
    (out / "coco-held-out.json").write_text(as_coco(by_source["minto5z/coco_yolo"][::HELD_OUT_EVERY], names))
    (out / "coco.json").write_text(as_coco([each for kept in by_source.values() for each in kept], names))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
