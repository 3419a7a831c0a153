#!/usr/bin/env python3
"""Prints, as COCO JSON, the people in a VOC train split whose boxes are shaped like a whole, standing person."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

LEAST_ASPECT = 2.1  # Height over width.
LEAST_HEIGHT = 50
EDGE = 2  # A box this near to the picture's edge is probably cut off.


def number(node: ElementTree.Element, path: str) -> int:
    return int(node.findtext(path, "0"))


def upright_boxes(annotation: ElementTree.Element) -> list[tuple[list[int], bool]]:
    """Each person's box, and whether it fits."""
    boxes = []
    for person in annotation.iterfind("object[name='person']"):
        x, y = number(person, "bndbox/xmin") - 1, number(person, "bndbox/ymin") - 1
        width, height = number(person, "bndbox/xmax") - x, number(person, "bndbox/ymax") - y
        right = number(annotation, "size/width") - x - width
        bottom = number(annotation, "size/height") - y - height
        fits = height >= max(LEAST_ASPECT * width, LEAST_HEIGHT) and min(x, y, right, bottom) >= EDGE
        boxes.append(([x, y, width, height], fits and not number(person, "difficult")))
    return boxes


def main() -> None:
    voc = Path(sys.argv[1]).resolve()
    images = []
    annotations = []
    for name in (voc / "ImageSets/Main/train.txt").read_text().split():
        images.append({"id": name, "file_name": str(voc / f"JPEGImages/{name}.jpg")})
        for box, fits in upright_boxes(ElementTree.parse(voc / f"Annotations/{name}.xml").getroot()):
            # Crowd boxes are neither positive nor negative.
            annotations.append({"image_id": name, "category_id": 1, "bbox": box, "iscrowd": int(not fits)})
    categories = [{"id": 1, "name": "person"}]
    json.dump({"images": images, "annotations": annotations, "categories": categories}, sys.stdout)


if __name__ == "__main__":
    main()
