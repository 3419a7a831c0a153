"""Times subcat beside small CNNs on their fastest runtimes: from a BGR frame to boxes, on one thread."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import subcat
from networks import Floats, from_darknet, in_int8, with_fixed_size, yolov5n
from runtimes import AVX2_ONLY, Frame, Network, blob_of, keep_subcat_to_avx2, runtimes_for

Finder = Callable[[Frame], Floats]  # Rows of left, top, right, bottom and confidence.
Truth = list[tuple[Floats, Floats]]  # For each frame: the boxes to find, and the areas to ignore.

DATA = Path(os.environ.get("SUBCAT_DATA", Path(__file__).parents[4] / "shared/data"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "subcat/objects"
VTEST = "/usr/share/doc/opencv-doc/examples/data/vtest.avi"
VGA = 640, 480
PASSES = 5
NOTHING = np.zeros((0, 4), np.float32)
# At these sizes, YOLOv5n reached the accuracy that docs/training.md gives.
YOLOV5_SIZES = (320, 256), (416, 320)


def suppress(boxes: Floats, scores: Floats) -> Floats:
    """From left, top, width and height."""
    kept = np.array(cv2.dnn.NMSBoxes(boxes, scores, 0, 0.45), int).ravel()
    return np.column_stack([boxes[kept, :2], boxes[kept, :2] + boxes[kept, 2:], scores[kept]])


def resized(frame: Frame, size: tuple[int, int]) -> Frame:
    return frame if frame.shape[1::-1] == size else cv2.resize(frame, size)


def yolo(net: Network, size: tuple[int, int], anchors: Sequence[Floats], least: float, frame: Frame) -> Floats:
    """Its first label."""
    boxes, scores = [], []
    for output, own in zip(net(resized(frame, size)), anchors):
        cells = output.reshape(3, -1, *output.shape[2:])
        anchor, y, x = np.nonzero(cells[:, 4] > np.log(least / (1 - least)))
        raw = cells[anchor, :6, y, x]
        squashed = 1 / (1 + np.exp(-raw))
        extent = np.exp(raw[:, 2:4]) * own[anchor]
        middle = (np.column_stack([x, y]) + squashed[:, :2]) * size[0] / cells.shape[3]
        boxes.append(np.hstack([middle - extent / 2, extent]) * np.tile(np.divide(frame.shape[1::-1], size), 2))
        scores.append(squashed[:, 4] * squashed[:, 5])
    return suppress(np.vstack(boxes), np.hstack(scores))


def yunet(net: Network, least: float, frame: Frame) -> Floats:
    outputs = net(frame)
    boxes, scores = [], []
    for i, stride in enumerate((8, 16, 32)):
        score = np.sqrt(outputs[i].ravel() * outputs[3 + i].ravel())
        cells = np.flatnonzero(score > least)
        raw = outputs[6 + i].reshape(-1, 4)[cells]
        middle = np.column_stack(np.divmod(cells, VGA[0] // stride)[::-1]) + raw[:, :2]
        boxes.append(np.hstack([middle - np.exp(raw[:, 2:]) / 2, np.exp(raw[:, 2:])]) * stride)
        scores.append(score[cells])
    return suppress(np.vstack(boxes), np.hstack(scores))


def own(model: str | Path, least: float | None, min_height: int = 0) -> Finder:
    detector = subcat.Detector(model, least, min_height=min_height, max_detections=0, threads=1)

    def find(frame: Frame) -> Floats:
        found = detector.detect(frame, order="bgr")
        return np.column_stack([found.xyxy, found.confidence])

    return find


def average_precision(found: list[Floats], truth: Truth) -> float:
    def area(boxes: Floats) -> Floats:
        return np.asarray(np.prod(np.maximum(boxes[..., 2:4] - boxes[..., :2], 0), -1))

    def shared(box: Floats, others: Floats) -> Floats:
        return area(np.hstack([np.maximum(box[:2], others[:, :2]), np.minimum(box[2:4], others[:, 2:])]))

    outcomes = []
    for boxes, (wanted, ignored) in zip(found, truth):
        taken = set()
        for box in boxes[np.argsort(-boxes[:, 4])]:
            overlaps = shared(box, wanted) / (area(box) + area(wanted) - shared(box, wanted))
            if overlaps.max(initial=0) >= 0.5:
                outcomes.append((box[4], overlaps.argmax() not in taken))
                taken.add(overlaps.argmax())
            elif shared(box, ignored).max(initial=0) < area(box) / 2:
                outcomes.append((box[4], False))
    right = np.array([hit for _, hit in sorted(outcomes, key=lambda outcome: -outcome[0])])
    precision = np.maximum.accumulate((right.cumsum() / np.arange(1, len(right) + 1))[::-1])[::-1]
    return float(100 * precision[right].sum() / sum(len(wanted) for wanted, _ in truth))


def milliseconds(finders: dict[str, Finder], frames: Sequence[Frame]) -> dict[str, float]:
    """The mean of each frame's best time. They take turns, so that a slow spell of the machine meets them all."""
    best = {name: np.full(len(frames), np.inf) for name in finders}
    for _ in range(PASSES):
        for name, find in finders.items():
            for i, frame in enumerate(frames):
                start = time.perf_counter()
                find(frame)
                best[name][i] = min(best[name][i], time.perf_counter() - start)
    return {name: 1000 * float(seconds.mean()) for name, seconds in best.items()}


def print_table(title: str, makers: dict[str, Callable[[float], Finder]], frames: list[Frame], truth: Truth) -> None:
    """Times are at a usual threshold, and AP is at a low one."""
    times = milliseconds({name: make(0.4) for name, make in makers.items()}, frames[::2])
    print(f"\n| {title}{', AVX2 only' if AVX2_ONLY else ''} | ms | ratio | AP |\n|---|--:|--:|--:|")
    for name, make in makers.items():
        precision = f"{average_precision(list(map(make(0.005), frames)), truth):.1f}" if truth else ""
        print(f"| {name} | {times[name]:.2f} | {times[name] / next(iter(times.values())):.2f} | {precision} |")


def compare_people(work: Path) -> None:
    video = cv2.VideoCapture(VTEST)
    frames = [frame for i in range(795) if (frame := video.read()[1]) is not None and i % 10 == 0]
    rows = np.loadtxt(DATA / "pets2009-s2l1/gt.txt", np.float32, delimiter=",")
    boxes = np.hstack([rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]]) - 1
    makers: dict[str, Callable[[float], Finder]] = {
        "subcat `person`": partial(own, "person"),
        "subcat `pedestrian`": partial(own, "pedestrian"),
    }
    for size in (768, 576), (320, 320):
        files = (DATA / f"peers/yolo-fastest-1.1.{kind}" for kind in ("cfg", "weights"))
        path, anchors = from_darknet(next(files), next(files), size, work / f"fastest{size[0]}.onnx")
        for name, net in runtimes_for(path).items():
            makers[f"Yolo-Fastest, {size[0]}x{size[1]}, {name}"] = partial(partial, yolo, net, size, anchors)
    truth = [(boxes[rows[:, 0] == 10 * i + 1], NOTHING) for i in range(len(frames))]
    print_table("`vtest.avi`, every tenth frame", makers, frames, truth)


def compare_faces(work: Path) -> None:
    """Each picture is fitted into 640x480. Faces that are then under 20 pixels are ignored."""
    coco = json.loads((DATA / "faces/val.json").read_text())
    frames, truth = [], []
    for image in coco["images"]:
        scale = min(VGA[0] / image["width"], VGA[1] / image["height"])
        small = cv2.resize(cv2.imread(str(DATA / "faces" / image["file_name"])), None, fx=scale, fy=scale)
        frames.append(np.pad(small, ((0, VGA[1] - small.shape[0]), (0, VGA[0] - small.shape[1]), (0, 0))))
        boxes = np.array([a["bbox"] for a in coco["annotations"] if a["image_id"] == image["id"]]) * scale
        corners = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])
        truth.append((corners[boxes[:, 3] >= 20], corners[boxes[:, 3] < 20]))
    makers: dict[str, Callable[[float], Finder]] = {
        "subcat `face`, `min_height=20`": partial(own, "face", min_height=20),
        "subcat `face`, down to 12": partial(own, "face"),
    }
    path = with_fixed_size(DATA / "peers/yunet-n.onnx", VGA, work / "yunet.onnx")
    for name, net in runtimes_for(path, rgb_shares=False).items():
        makers[f"YuNet-n, {name}"] = partial(partial, yunet, net)
    print_table("Faces from 20 pixels, 640x480", makers, frames, truth)


def compare_objects(work: Path) -> None:
    makers: dict[str, Callable[[float], Finder]] = {}
    frames = [cv2.resize(cv2.imread(str(path)), VGA) for path in sorted(DATA.glob("objects/*/val/**/*.jpg"))[::6]]
    for size in YOLOV5_SIZES:
        path = yolov5n(size, 1, work / f"v5n{size[0]}.onnx")
        nets = {
            f"{name}, {kind}": partial(yolo, net, size, np.ones((3, 3, 2), np.float32), 0.4)
            for kind, file in (("int8", in_int8(path, blob_of(resized(frames[0], size), True))), ("float", path))
            for name, net in runtimes_for(file).items()
        }
        fastest = min((times := milliseconds(dict(nets), frames[:8])), key=times.__getitem__)
        makers[f"YOLOv5n, {size[0]}x{size[1]}, {fastest}"] = partial(lambda find, _least: find, nets[fastest])
    CACHE.mkdir(parents=True, exist_ok=True)
    for folder in sorted((DATA / "objects").iterdir()):
        model = CACHE / f"{folder.name}.subcat"
        if not model.exists():
            subprocess.run(["subcat", "train", folder, "-o", model], check=True, capture_output=True)
        makers[f"subcat, {folder.name}"] = partial(own, model)
    print_table("Your own objects, 640x480", makers, frames, [])


def main() -> None:
    if not (DATA / "peers").exists():
        return print("The rivals were skipped: there is no data.")
    cv2.setNumThreads(0)
    if AVX2_ONLY:
        keep_subcat_to_avx2()
    with tempfile.TemporaryDirectory() as work:
        for compare in compare_people, compare_faces, compare_objects:
            compare(Path(work))


if __name__ == "__main__":
    main()
