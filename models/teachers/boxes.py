"""Boxes, and the data sets' own."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

# By COCO's.
VOC_NAMES = {
    "airplane": "aeroplane",
    "motorcycle": "motorbike",
    "couch": "sofa",
    "dining table": "diningtable",
    "potted plant": "pottedplant",
    "tv": "tvmonitor",
}
VOC_NAMES |= {name: name for name in ("bicycle", "boat", "bottle", "bus", "car", "chair", "train")}
VOC_NAMES |= {name: name for name in ("bird", "cat", "cow", "dog", "horse", "person", "sheep")}


@dataclass
class Box:
    label: str
    x: float
    y: float
    width: float
    height: float
    unsure: bool = False
    crowd: bool = False

    def shared(self, other: "Box") -> float:
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(across, 0) * max(down, 0)

    def iou(self, other: "Box") -> float:
        return self.shared(other) / (self.width * self.height + other.width * other.height - self.shared(other))

    def lies_in(self, other: "Box") -> bool:
        return self.shared(other) > 0.6 * self.width * self.height

    def scaled(self, factor: float) -> "Box":
        return replace(
            self, x=factor * self.x, y=factor * self.y, width=factor * self.width, height=factor * self.height
        )

    def as_annotation(self, width: int, height: int) -> dict[str, object]:
        x, y = max(self.x, 0), max(self.y, 0)
        bbox = [x, y, min(self.x + self.width, width) - x, min(self.y + self.height, height) - y]
        return {"bbox": [round(value, 1) for value in bbox], "ignore": self.unsure, "iscrowd": self.crowd}


def voc_boxes(file: Path) -> list[Box]:
    boxes = []
    for node in ElementTree.parse(file).iterfind("object"):
        x1, y1, x2, y2 = (int(node.findtext(f"bndbox/{key}", "")) for key in ("xmin", "ymin", "xmax", "ymax"))
        label = node.findtext("name", "")
        boxes.append(Box(label, x1 - 1, y1 - 1, x2 - x1 + 1, y2 - y1 + 1, node.findtext("difficult") == "1"))
    return boxes


def coco_boxes(file: Path) -> dict[str, list[Box]]:
    """By the picture's file name."""
    data = json.loads(file.read_text())
    names = {entry["id"]: entry["name"] for entry in data["categories"]}
    boxes: dict[int, list[Box]] = {entry["id"]: [] for entry in data["images"]}
    for entry in data["annotations"]:
        x, y, width, height = entry["bbox"]
        boxes[entry["image_id"]].append(
            Box(names[entry["category_id"]], x, y, width, height, crowd=entry["iscrowd"] == 1)
        )
    return {entry["file_name"]: boxes[entry["id"]] for entry in data["images"]}
