#!/usr/bin/env python3
"""Gives every training picture VOC's 20 labels and `face`, as COCO JSON: voc_labels.py DATA FOLDER

A data set's own boxes are kept. The rest are model-labelled: objects by DETR, and faces by YuNet. What a teacher is
unsure of, or has probably missed, is marked as neither an object nor background.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import torch
from boxes import VOC_NAMES, Box, voc_boxes
from transformers import AutoModelForObjectDetection, PreTrainedModel

HELD_OUT_EVERY = 8  # Pictures. Those keep the data set's own boxes alone.
DETR = "facebook/detr-resnet-50"
LOOK_ALIKES = {"truck": "car", "laptop": "tvmonitor"}
MEAN = torch.tensor([0.485, 0.456, 0.406])
SPREAD = torch.tensor([0.229, 0.224, 0.225])
LEAST_FACE = 12


def voc_pictures(voc: Path) -> Iterator[tuple[Path, list[Box]]]:
    for name in (voc / "ImageSets/Main/train.txt").read_text().split():
        yield voc / f"JPEGImages/{name}.jpg", voc_boxes(voc / f"Annotations/{name}.xml")


def coco_pictures(folder: Path, label: str) -> Iterator[tuple[Path, list[Box]]]:
    data = json.loads((folder / "train.json").read_text())
    for image in data["images"]:
        found = [Box(label, *a["bbox"]) for a in data["annotations"] if a["image_id"] == image["id"]]
        for box in found:
            box.crowd = box.height < LEAST_FACE
        yield folder / image["file_name"], found


def find_objects(detr: PreTrainedModel, bgr: cv2.typing.MatLike) -> Iterator[Box]:
    height, width = bgr.shape[:2]
    scale = min(1.5, (340_000 / (width * height)) ** 0.5)
    rgb = torch.from_numpy(cv2.resize(bgr, None, fx=scale, fy=scale)).flip(-1)
    found = detr(((rgb[None] / 255 - MEAN) / SPREAD).permute(0, 3, 1, 2).bfloat16())
    scores, kinds = found.logits[0].float().softmax(-1)[:, :-1].max(-1)
    for i in scores.argsort(descending=True).tolist():
        name = detr.config.id2label[int(kinds[i])]
        label = (VOC_NAMES | LOOK_ALIKES).get(name)
        if label and scores[i] > 0.3:
            x, y, w, h = (found.pred_boxes[0, i].float() * torch.tensor([width, height] * 2)).tolist()
            yield Box(label, x - w / 2, y - h / 2, w, h, bool(scores[i] < 0.92) or name in LOOK_ALIKES)


def find_faces(yunet: cv2.FaceDetectorYN, bgr: cv2.typing.MatLike) -> Iterator[Box]:
    scale = 1.6
    larger = cv2.resize(bgr, None, fx=scale, fy=scale)
    yunet.setInputSize(larger.shape[1::-1])
    found = yunet.detect(larger)[1]
    for row in [] if found is None else found.tolist():
        x, y, width, height = (value / scale for value in row[:4])
        yield Box("face", x, y, width, height, row[-1] < 0.7 or height < LEAST_FACE)


def add_objects(boxes: list[Box], found: Iterator[Box]) -> None:
    for box in found:
        if not any(old.label == box.label and old.iou(box) > 0.5 for old in boxes):
            boxes.append(box)


def add_faces(boxes: list[Box], found: Iterator[Box]) -> None:
    people = [box for box in boxes if box.label == "person"]
    faces = [face for face in found if any(face.lies_in(person) for person in people)]
    boxes += faces
    for person in people:
        top = Box("face", person.x, person.y, person.width, min(person.height / 2, person.width), crowd=True)
        if not any(face.lies_in(person) for face in faces):
            boxes.append(top)


def mark_missed_people(boxes: list[Box]) -> None:
    people = [box for box in boxes if box.label == "person"]
    for face in [box for box in boxes if box.label == "face" and not box.crowd]:
        if not any(face.lies_in(person) and face.y < person.y + face.height for person in people):
            boxes.append(Box("person", face.x - face.width, face.y, 3 * face.width, 5 * face.height, crowd=True))


def as_coco(pictures: list[tuple[Path, list[Box]]]) -> dict[str, object]:
    annotations = []
    for index, (path, boxes) in enumerate(pictures):
        height, width = cv2.imread(str(path)).shape[:2]
        for box in boxes:
            annotations.append(box.as_annotation(width, height) | {"image_id": index, "category_id": box.label})
    return {
        "images": [{"id": index, "file_name": str(path)} for index, (path, _) in enumerate(pictures)],
        "categories": [{"id": name, "name": name} for name in [*VOC_NAMES.values(), "face"]],
        "annotations": annotations,
    }


def main(data: Path, out: Path) -> None:
    detr = AutoModelForObjectDetection.from_pretrained(DETR).bfloat16().eval()
    yunet = cv2.FaceDetectorYN.create(str(data / "peers/yunet-n.onnx"), "", (320, 320), 0.3)
    sets: dict[str, list[tuple[Path, list[Box]]]] = {
        "voc": list(voc_pictures(data / "voc2007")),
        "faces": list(coco_pictures(data / "faces", "face")),
        "inria": list(coco_pictures(data / "inria", "person")),
        "scenes": [(path, []) for path in sorted((data / "scene15/train").glob("*/*"))],
    }
    for name in "voc", "faces":
        (out / f"{name}-held-out.json").write_text(json.dumps(as_coco(sets[name][::HELD_OUT_EVERY])))
    for name, pictures in sets.items():
        for done, (path, boxes) in enumerate(pictures):
            bgr = cv2.imread(str(path))
            assert bgr is not None, path
            if name != "voc":
                add_objects(boxes, find_objects(detr, bgr))
            if name == "faces":
                mark_missed_people(boxes)
            elif any(box.label == "person" for box in boxes):
                add_faces(boxes, find_faces(yunet, bgr))
            if done % 100 == 0:
                print(f"{name}: {done} of {len(pictures)}", file=sys.stderr)
    together = [picture for pictures in sets.values() for picture in pictures]
    (out / "voc-and-faces.json").write_text(json.dumps(as_coco(together)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with torch.inference_mode():
        main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
