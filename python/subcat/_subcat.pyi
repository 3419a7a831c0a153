from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
import supervision
from numpy.typing import NDArray

_Path: TypeAlias = str | PathLike[str]
_Frame: TypeAlias = NDArray[np.uint8] | _Path
_Order: TypeAlias = Literal["rgb", "bgr"]
_Points: TypeAlias = Sequence[float | str] | Sequence[tuple[float | str, float | str]]
_Shapes: TypeAlias = str | Sequence[str] | Mapping[str, _Points]
_Progress: TypeAlias = Callable[[float, str], object] | None

__version__: str

class Error(Exception): ...

class Detections:
    def __len__(self) -> int: ...
    @property
    def xyxy(self) -> NDArray[np.float32]: ...
    @property
    def confidence(self) -> NDArray[np.float32]: ...
    @property
    def labels(self) -> list[str]: ...
    @property
    def label_ids(self) -> NDArray[np.int32]: ...
    @property
    def tracks(self) -> NDArray[np.int64]: ...
    @property
    def predicted(self) -> NDArray[np.bool_]: ...
    def to_supervision(self) -> supervision.Detections: ...

class Redactor:
    def __init__(self, *, models: Sequence[str] = (), labels: Sequence[str] = (), method: str = "pixelate") -> None: ...
    def push(self, frame: NDArray[np.uint8], seconds: float, order: str = "rgb") -> list[NDArray[np.uint8]]: ...
    def finish(self) -> list[NDArray[np.uint8]]: ...

class Detector:
    def __init__(
        self,
        model: _Path | None = None,
        threshold: float | None = None,
        *,
        labels: Sequence[str] = (),
        min_height: int = 0,
        max_height: int = 0,
        region: str = "",
        mask: str = "",
        iou_threshold: float = 0.4,
        max_detections: int = 0,
        threads: int = 0,
    ) -> None: ...
    @property
    def labels(self) -> list[str]: ...
    def detect(self, frame: _Frame, order: _Order = "rgb") -> Detections: ...

class Scene:
    @property
    def label(self) -> str: ...
    @property
    def confidence(self) -> float: ...
    @property
    def scores(self) -> dict[str, float]: ...

class SceneClassifier:
    def __init__(self, model: _Path = "scenes15", *, region: str = "") -> None: ...
    def classify(self, frame: _Frame, order: _Order = "rgb") -> Scene: ...

class Tracker:
    def __init__(self, *, max_coast: float = 0.5, max_lost: float = 3) -> None: ...
    def update(
        self, found: Detections, seconds: float, frame: _Frame | None = None, order: _Order = "rgb"
    ) -> Detections: ...
    def reset(self) -> None: ...

class Counter:
    def __init__(
        self, lines: _Shapes = "", zones: _Shapes = "", anchor: Literal["center", "bottom"] = "center"
    ) -> None: ...
    def update(self, found: Detections, seconds: float) -> list[dict[str, Any]]: ...
    @property
    def counts(self) -> dict[str, Any]: ...

def redact(
    frame: NDArray[np.uint8],
    found: Detections,
    method: Literal["pixelate", "blur", "fill"] = "pixelate",
    margin: float = 0.2,
) -> NDArray[np.uint8]: ...
def train(
    data: _Path,
    output: _Path,
    *,
    split: str = "",
    labels: Sequence[str] = (),
    effort: float = 1,
    start: _Path = "base",
    seed: int = 0,
    progress: _Progress = None,
) -> dict[str, Any]: ...
def evaluate(model: _Path, data: _Path, *, split: str = "", progress: _Progress = None) -> dict[str, Any]: ...
