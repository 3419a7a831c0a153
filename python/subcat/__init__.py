"""Object detection and scene classification on a CPU, with models that train in a minute."""

from subcat._subcat import (
    Counter,
    Detections,
    Detector,
    Error,
    Redactor,
    Scene,
    SceneClassifier,
    Tracker,
    __version__,
    evaluate,
    redact,
    train,
)

__all__ = [
    "Counter",
    "Detections",
    "Detector",
    "Error",
    "Redactor",
    "Scene",
    "SceneClassifier",
    "Tracker",
    "__version__",
    "evaluate",
    "redact",
    "train",
]
