"""VOC 2007's 11-point AP on val, and on bootstrap resamples of its pictures that all models share."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000

Scores = NDArray[np.float64]  # Along the last axis, val itself comes first and then each resample.
Corners = tuple[float, float, float, float]


def interval(samples: Scores) -> tuple[float, float]:
    low, high = np.percentile(samples[1:], [2.5, 97.5])
    return low, high


def overlap(a: Corners, b: Corners) -> float:
    shared = max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)
    return shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared)


def true_boxes(annotation: ElementTree.Element, label: str) -> dict[Corners, bool]:
    """Each box, and whether it counts."""
    boxes = {}
    for item in annotation.iterfind(f"object[name='{label}']"):
        left, top, right, bottom = (
            float(item.findtext(f"bndbox/{key}", "")) for key in ("xmin", "ymin", "xmax", "ymax")
        )
        boxes[left - 1, top - 1, right, bottom] = item.findtext("difficult") != "1"
    return boxes


def judge(line: str, label: str, truth: dict[Corners, bool]) -> Iterator[tuple[float, bool]]:
    """The confidence of each detection in a record, and whether it is right."""
    taken = set()
    for found in json.loads(line)["objects"]:
        if found["label"] != label:
            continue
        box = (found["x"], found["y"], found["x"] + found["width"], found["y"] + found["height"])
        shared, nearest = max(((overlap(box, other), other) for other in truth), default=(0, box))
        if shared < 0.5:
            yield found["confidence"], False
        elif truth[nearest]:
            yield found["confidence"], nearest not in taken
            taken.add(nearest)


class Scorer:
    def __init__(self, voc: Path) -> None:
        names = (voc / "ImageSets/Main/val.txt").read_text().split()
        self.pictures = [str(voc / f"JPEGImages/{name}.jpg") for name in names]
        self.annotations = [ElementTree.parse(voc / f"Annotations/{name}.xml").getroot() for name in names]
        draws = np.random.default_rng(0).multinomial(len(names), np.ones(len(names)) / len(names), RESAMPLES)
        self.weights = np.vstack([np.ones(len(names)), draws])

    def score(self, model: Path, labels: list[str]) -> Scores:
        """A row for each label."""
        log = model.with_suffix(".jsonl")
        if not log.exists():
            command = ["subcat", "detect", f"--model={model}", "--threshold=0", "--max-detections=0", *self.pictures]
            partial = model.with_suffix(".partial")
            partial.write_bytes(subprocess.check_output(command))
            partial.rename(log)
        return np.array([self.score_label(log.read_text().splitlines(), label) for label in labels])

    def score_label(self, lines: list[str], label: str) -> list[float]:
        truths = [true_boxes(annotation, label) for annotation in self.annotations]
        outcomes = [(*outcome, i) for i, line in enumerate(lines) for outcome in judge(line, label, truths[i])]
        _, right, picture = map(np.array, zip(*sorted(outcomes, key=lambda outcome: -outcome[0])))
        objects = np.array([sum(truth.values()) for truth in truths])
        result = []
        for weights in self.weights:
            hits = np.cumsum(weights[picture] * right)
            precision = hits / np.maximum(np.cumsum(weights[picture]), 1)
            envelope = np.append(np.maximum.accumulate(precision[::-1])[::-1], 0)
            result.append(100 * envelope[np.searchsorted(hits, np.arange(11) * (weights @ objects) / 10)].mean())
        return result
