#!/usr/bin/env python3
"""Runs the teachers on the training pictures: label_pictures.py DATA PICTURES WORK LABELS

Each source gets a file in the folder LABELS, unless it has one. A stopped run resumes from the folder WORK.
Several runs can share the work.
"""

import fcntl
import json
import lzma
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import cv2
from detr import MODEL, Detr
from pictures import ScoringPictures, Source, training_sources
from yunet import YuNet

CALIBRATION_PICTURES = 24


def as_line(value: object) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"


def as_rows(found: Iterable[tuple[str, float, list[float]]]) -> list[list[object]]:
    return [[label, round(100 * score), *(round(float(value)) for value in box)] for label, score, box in found]


class Teachers:
    def __init__(self, data: Path, pictures: Path, work: Path, calibration: list[Path]) -> None:
        self.detr = Detr(work, calibration)
        self.yunet = YuNet(data / "peers/yunet-n.onnx")
        self.scoring = ScoringPictures(data, pictures)

    def describe(self, source: Source, path: Path) -> dict[str, object]:
        bgr = cv2.imread(str(path))
        if bgr is None:
            return {"left_out": "cannot be decoded"}
        if self.scoring.has_near_copy(bgr):
            return {"left_out": "is like a validation or test picture"}
        boxes = as_rows(self.detr.detect(bgr, source.megapixels))
        if any(box[0] == "person" for box in boxes):
            boxes += as_rows(self.yunet.detect(bgr))
        return {"width": bgr.shape[1], "height": bgr.shape[0], "boxes": boxes}

    def label(self, source: Source, journal: TextIO) -> str:
        """A line for each picture. Those that the journal holds are not made again."""
        journal.seek(0)
        lines = {json.loads(line)["path"]: line for line in journal if line.endswith("}\n")}
        names = [str(path.relative_to(source.root)) for path in source.pictures]
        for name, path in zip(names, source.pictures, strict=True):
            if name not in lines:
                lines[name] = as_line({"path": name} | self.describe(source, path))
                journal.write(lines[name])
        return "".join(lines[name] for name in names)


def main(data: Path, pictures: Path, work: Path, labels: Path) -> None:
    cv2.setNumThreads(0)
    work.mkdir(parents=True, exist_ok=True)
    sources = list(training_sources(data, pictures))
    teachers = Teachers(data, pictures, work, sources[0].pictures[:CALIBRATION_PICTURES])
    for source in sources:
        name = source.name.replace("/", "+") + ".jsonl"
        with (work / name).open("a+", buffering=1) as journal:
            try:
                fcntl.flock(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            if (labels / f"{name}.xz").exists():
                continue
            if not source.pictures:
                sys.exit(f"{source.root}: there are no pictures")
            print(f"{source.name}: {len(source.pictures)} pictures", file=sys.stderr)
            heading = {
                "source": source.name,
                "commits": source.commits,
                "model_labelled_by": [MODEL, "YuNet-n"],
                "box": ["label", "score in percent", "x", "y", "width", "height"],
            }
            packed = lzma.compress((as_line(heading) + teachers.label(source, journal)).encode())
            (labels / f"{name}.xz").write_bytes(packed)


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
