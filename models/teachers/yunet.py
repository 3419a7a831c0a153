"""YuNet-n, by Wu, Peng and Yu, as a teacher of faces."""

from collections.abc import Iterator
from pathlib import Path

import cv2

MOST_ENLARGEMENT = 1.6
MOST_PIXELS = 600_000
LEAST_SCORE = 0.3


class YuNet:
    def __init__(self, file: Path) -> None:
        self.model = cv2.FaceDetectorYN.create(str(file), "", (320, 320), LEAST_SCORE)

    def detect(self, bgr: cv2.typing.MatLike) -> Iterator[tuple[str, float, list[float]]]:
        scale = min(MOST_ENLARGEMENT, (MOST_PIXELS / (bgr.shape[0] * bgr.shape[1])) ** 0.5)
        resized = cv2.resize(bgr, None, fx=scale, fy=scale)
        self.model.setInputSize(resized.shape[1::-1])
        found = self.model.detect(resized)[1]
        for row in [] if found is None else found.tolist():
            yield "face", row[-1], [value / scale for value in row[:4]]
