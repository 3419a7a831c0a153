"""DETR, by Carion et al., as a teacher of COCO's 80 labels."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import openvino
from numpy.typing import NDArray
from transformers import AutoConfig

MODEL = "facebook/detr-resnet-50"
MEAN = np.array([123.7, 116.3, 103.5], np.float32)
SPREAD = np.array([58.4, 57.1, 57.4], np.float32)
STRIDE = 32
MOST_ENLARGEMENT = 1.8
LEAST_SCORE = 0.3


def as_input(bgr: cv2.typing.MatLike, megapixels: float) -> NDArray[np.float32]:
    height, width = bgr.shape[:2]
    scale = min(MOST_ENLARGEMENT, (1e6 * megapixels / (width * height)) ** 0.5)
    size = [max(round(scale * side / STRIDE), 2) * STRIDE for side in (width, height)]
    resized = cv2.resize(bgr, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    return np.asarray(((resized[None, ..., ::-1] - MEAN) / SPREAD).transpose(0, 3, 1, 2))


def convert(file: Path, calibration: list[Path]) -> None:
    """Writes the model for OpenVINO. Its backbone, which is most of the work, is quantized to int8."""
    import nncf
    import torch
    from transformers import AutoModelForObjectDetection

    detr = AutoModelForObjectDetection.from_pretrained(MODEL).eval()
    model = openvino.convert_model(detr, example_input=torch.zeros(1, 3, 480, 640), input=[1, 3, -1, -1])
    names = [node.get_friendly_name() for node in model.get_ops()]
    quantized = nncf.quantize(
        model,
        nncf.Dataset(calibration, lambda path: as_input(cv2.imread(str(path)), 0.34)),
        subset_size=len(calibration),
        ignored_scope=nncf.IgnoredScope(names=[name for name in names if "backbone" not in name], validate=False),
        advanced_parameters=nncf.AdvancedQuantizationParameters(
            overflow_fix=nncf.OverflowFix.DISABLE, disable_bias_correction=True
        ),
    )
    openvino.save_model(quantized, file, compress_to_fp16=False)


class Detr:
    def __init__(self, work: Path, calibration: list[Path]) -> None:
        file = work / "detr.xml"
        if not file.exists():
            convert(file, calibration)
        self.labels = AutoConfig.from_pretrained(MODEL).id2label
        self.model = openvino.compile_model(file, "CPU", {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False})

    def detect(self, bgr: cv2.typing.MatLike, megapixels: float) -> Iterator[tuple[str, float, list[float]]]:
        outputs = self.model(as_input(bgr, megapixels))
        odds = np.exp(outputs[0][0])
        scores = (odds / odds.sum(1, keepdims=True))[:, :-1]  # The last is "no object".
        for query in np.argsort(-scores.max(1)):
            if scores[query].max() >= LEAST_SCORE:
                x, y, width, height = outputs[1][0, query] * (bgr.shape[1::-1] * 2)
                box = [x - width / 2, y - height / 2, width, height]
                yield self.labels[int(scores[query].argmax())], float(scores[query].max()), box
