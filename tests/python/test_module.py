import json
import os
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import subcat
from PIL import Image

FIXTURES = Path(__file__).parent.parent / "fixtures"
MODEL = FIXTURES / "lamps-v2.subcat"
PICTURE = FIXTURES / "lamp.png"


@pytest.fixture
def rgb():
    return np.array(Image.open(PICTURE).convert("RGB"))


@pytest.fixture
def lamps(tmp_path, rgb):
    """The picture, shifted about, with YOLO labels."""
    x1, y1, x2, y2 = subcat.Detector(MODEL).detect(rgb).xyxy[0]
    height, width = rgb.shape[:2]
    for i in range(10):
        shift = 3 * i - 15
        Image.fromarray(np.roll(rgb, shift, 1)).save(tmp_path / f"{i}.png")
        box = ((x1 + x2) / 2 + shift) / width, (y1 + y2) / 2 / height, (x2 - x1) / width, (y2 - y1) / height
        (tmp_path / f"{i}.txt").write_text("0 " + " ".join(map(str, box)))
    (tmp_path / "classes.txt").write_text("lamp")
    return tmp_path


def test_every_layout_of_an_array_gives_what_the_file_gives(rgb):
    detector = subcat.Detector(MODEL, threshold=0.5)
    wanted = detector.detect(PICTURE)
    assert len(wanted) == 1
    assert wanted.labels[0] in detector.labels
    bgr = np.ascontiguousarray(rgb[..., ::-1])
    for frame, order in (
        (rgb, "rgb"),
        (bgr, "bgr"),
        (bgr[..., ::-1], "rgb"),
        (np.dstack([bgr, bgr[..., :1]]), "bgr"),
        (np.pad(rgb, ((3, 3), (5, 5), (0, 0)))[3:-3, 5:-5], "rgb"),
        (np.ascontiguousarray(rgb[::-1])[::-1], "rgb"),
        (np.repeat(rgb, 2, 0)[::2], "rgb"),
        (np.ascontiguousarray(rgb.transpose(2, 0, 1)).transpose(1, 2, 0), "rgb"),
    ):
        tracemalloc.start()
        found = detector.detect(frame, order=order)
        copied = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert copied < frame.size / 4
        assert (found.xyxy == wanted.xyxy).all()
        assert (found.confidence == wanted.confidence).all()
    for frame in np.asfortranarray(rgb), np.repeat(rgb, 2, 1)[:, ::2], Image.fromarray(rgb):
        assert (detector.detect(frame).xyxy == wanted.xyxy).all()
    assert detector.detect(np.zeros((9, 9), np.uint8)).xyxy.shape == (0, 4)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: subcat.Detector("gone"), "bundled: .*face"),
        (lambda: subcat.Detector(MODEL, labels=["cat"]), "cat"),
        (lambda: subcat.Detector(MODEL).detect("gone.png"), "gone.png"),
        (lambda: subcat.Detector(MODEL).detect(os.fsdecode(b"gone\xff.png")), "gone"),
        (lambda: subcat.Detector(MODEL).detect(np.zeros((9, 9, 3))), "float64"),
        (lambda: subcat.Detector(MODEL).detect(None), "a frame is"),
        (lambda: subcat.Detector(MODEL).detect(np.zeros((0, 9), np.uint8)), r"\(0, 9\)"),
        (lambda: subcat.Detector(MODEL).detect(PICTURE, order="grb"), "grb"),
        (lambda: subcat.Counter(lines={"door": [1, 2, 3]}), "door"),
        (lambda: subcat.train("gone", PICTURE), "lamp.png"),
    ],
)
def test_errors_name_their_cause(call, words):
    with pytest.raises(subcat.Error, match=words):
        call()


def test_other_threads_run_while_it_detects():
    detector = subcat.Detector(threads=1, min_height=30)
    frame = np.zeros((2000, 2000, 3), np.uint8)
    order = []
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So that only a release of the GIL lets this thread go on.
    worker = threading.Thread(target=lambda: order.append(detector.detect(frame)))
    worker.start()
    order.append("main")
    worker.join()
    sys.setswitchinterval(interval)
    assert order[0] == "main"


def test_an_object_is_tracked_counted_and_hidden(rgb):
    detector, tracker = subcat.Detector(MODEL), subcat.Tracker()
    x1, y1, x2, y2 = detector.detect(rgb).xyxy[0].astype(int)
    middle = float(x1 + x2) / 2
    counter = subcat.Counter(lines={"door": [(middle, 0), (middle, "100%")]}, zones="all:0,0,100%,0,100%,100%,0,100%")
    events = []
    for i in range(9):
        frame = np.roll(rgb, 5 * i - 20, 1)
        tracked = tracker.update(detector.detect(frame), i / 10, frame)
        assert list(tracked.tracks) == [1]
        events += counter.update(tracked, i / 10)
    assert [event["event"] for event in events] == ["enter", "cross"]
    assert counter.counts["lines"]["door"]["forward"] == counter.counts["zones"]["all"] == 1

    found = detector.detect(rgb)
    assert subcat.redact(rgb[..., ::-1], found, "fill").base is rgb
    assert not rgb[y1:y2, x1:x2].any()
    assert rgb.any()
    with pytest.raises(subcat.Error, match="another size"):
        subcat.redact(rgb[::2], found)


def test_scenes_and_the_bundled_models(rgb):
    scene = subcat.SceneClassifier(FIXTURES / "lamp-scenes-v2.subcat").classify(rgb)
    assert scene.label == subcat.Detector(MODEL).detect(rgb).labels[0] == next(iter(scene.scores))
    assert len(subcat.SceneClassifier().classify(PICTURE).scores) == 15
    assert subcat.Detector("face").labels == ["face"]


def test_training_reports_and_evaluation_knows_the_pictures(lamps):
    steps = []
    model = lamps / "my.subcat"
    report = subcat.train(lamps, model, effort=0.3, start=MODEL, progress=lambda done, step: steps.append(step))
    assert report["labels"]["lamp"]["boxes"] == 10
    assert "tuning" in steps
    result = subcat.evaluate(model, lamps)
    assert result["mean_ap"] > 90
    assert result["trained_on"] == 10


def test_ctrl_c_stops_training(lamps):
    with pytest.raises(KeyboardInterrupt):
        subcat.train(lamps, lamps / "my.subcat", effort=1000, progress=lambda *_: os.kill(os.getpid(), signal.SIGINT))
    assert not (lamps / "my.subcat").exists()


@pytest.mark.parametrize("imports", ["cv2, subcat", "subcat, cv2", "gi, subcat, cv2"])
def test_it_works_beside_other_modules(imports):
    pytest.importorskip(imports.split(", ")[0])
    script = f"""import {imports}, json
if "gi" in dir():
    gi.require_version("Gst", "1.0")
    from gi.repository import Gst
    Gst.init(None)
    Gst.ElementFactory.make("subcatdetect")
detector = subcat.Detector({str(MODEL)!r})
try:
    detector.detect({__file__!r})
except subcat.Error:
    frames = cv2.imread({str(PICTURE)!r}), {str(PICTURE)!r}
    print(json.dumps([detector.detect(frame, order="bgr").xyxy.tolist() for frame in frames]))
"""
    wanted = subcat.Detector(MODEL).detect(PICTURE).xyxy.tolist()
    assert json.loads(subprocess.check_output([sys.executable, "-c", script])) == [wanted, wanted]


def test_results_convert_to_supervision(rgb):
    pytest.importorskip("supervision", reason="supervision is tested by ./dev check package")
    found = subcat.Tracker().update(subcat.Detector(MODEL).detect(rgb), 0)
    converted = found.to_supervision()
    assert (converted.xyxy == found.xyxy).all()
    assert list(converted["class_name"]) == found.labels
    assert list(converted.tracker_id) == [1]
    assert len(subcat.Detector(MODEL).detect(rgb * 0).to_supervision()) == 0


def test_a_crowd_is_not_capped(rgb):
    assert len(subcat.Detector(MODEL, min_height=40).detect(np.tile(rgb, (11, 11, 1)))) == 121


def test_a_redactor_hides_an_object_before_it_is_first_found(rgb):
    x1, y1, x2, y2 = subcat.Detector(MODEL).detect(rgb).xyxy[0].astype(int)
    dull = rgb.copy()
    dull[y1:y2, x1:x2] = 128
    redactor = subcat.Redactor(models=[str(MODEL)], method="fill")
    early = [out for i in range(15) for out in redactor.push(rgb if i > 1 else dull, i / 10)]
    frames = early + redactor.finish()
    assert (len(early), len(frames)) == (4, 15)
    assert not any(frame[y1:y2, x1:x2].any() for frame in frames)
    assert rgb[y1:y2, x1:x2].any()


def test_a_label_chooses_the_bundled_model():
    assert subcat.Detector(labels=["face"]).labels == ["face"]
