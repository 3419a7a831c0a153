"""Times whole jobs through the tool, the elements and Python, on both cores, beside what bounds each."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

SAMPLES = Path("/usr/share/doc/opencv-doc/examples/data")
DATA = Path(os.environ.get("SUBCAT_DATA", Path(__file__).parents[3] / "shared/data"))
X264 = "x264enc speed-preset=veryfast pass=qual quantizer=20 vbv-buf-capacity=0 bframes=0"
PHOTOS = 5000
MANY = 100_000


def run(command: str, repeats: int = 1) -> tuple[float, float]:
    """The least seconds, and the peak megabytes."""
    results = []
    for _ in range(repeats):
        start = time.perf_counter()
        measured = ["/usr/bin/time", "-f", "%M", "-o", "memory", "sh", "-c", command]
        subprocess.run(measured, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        results.append((time.perf_counter() - start, int(Path("memory").read_text()) / 1000))
    return min(results)


def row(name: str, command: str, bound: str = "", bound_command: str = "", repeats: int = 1) -> None:
    seconds, megabytes = run(command, repeats)
    least = run(bound_command, repeats)[0] if bound_command else 0
    beside = f"{bound} | {least:.3g} | {seconds / least:.2f}" if least else " | | "
    print(f"| {name} | {seconds:.3g} | {megabytes:.0f} | {beside} |", flush=True)


def decoding(video: str, then: str = "") -> str:
    return f"gst-launch-1.0 -q filesrc location={video} ! decodebin ! {then} {'!' if then else ''} fakesink"


def time_photos(photos: list[Path]) -> None:
    row("`detect`, one photo", f"subcat detect {photos[0]}", "`subcat --version`", "subcat --version", 20)
    row(
        "Python, the same",
        f"""/usr/bin/python3 -c 'import subcat; subcat.Detector().detect("{photos[0]}")'""",
        "starting Python",
        "/usr/bin/python3 -c pass",
        5,
    )
    one_frame = f"gst-launch-1.0 -q filesrc location={photos[0]} ! jpegdec"
    row(
        "`subcatdetect`, the same", f"{one_frame} ! subcatdetect ! fakesink", "without it", f"{one_frame} ! fakesink", 5
    )

    large = cv2.resize(cv2.imread(str(photos[0])), (6000, 4000), interpolation=cv2.INTER_CUBIC)
    grain = np.random.default_rng(0).integers(0, 9, large.shape[:2], np.uint8)
    cv2.imwrite("large.jpg", cv2.add(large, cv2.merge([grain] * 3)), [cv2.IMWRITE_JPEG_QUALITY, 92])
    decode = "gst-launch-1.0 -q filesrc location=large.jpg ! jpegdec"
    row("`detect`, 24 megapixels", "subcat detect large.jpg", "decoding", f"{decode} ! fakesink", 3)
    row("`redact`, the same", "subcat redact large.jpg -o out.jpg", "transcoding", f"{decode} ! jpegenc ! fakesink", 3)

    Path("photos").mkdir()
    for i in range(PHOTOS):
        Path(f"photos/{i}.jpg").symlink_to(photos[i % len(photos)])
    row(
        f"`detect`, {PHOTOS:,} photos",
        "subcat detect photos",
        "decoding",
        "gst-launch-1.0 -q multifilesrc "
        f"location=photos/%d.jpg num-buffers={PHOTOS} caps=image/jpeg ! jpegdec ! fakesink",
    )


def time_videos() -> None:
    for name, size, frames in ("1080p", "1920:1080", 150), ("4K", "3840:2160", 40):
        video = f"{name}.mp4"
        scaled = f"-vf scale={size},noise=alls=6:allf=t -r 30 -frames:v {frames} -preset veryfast"
        subprocess.run(f"ffmpeg -v error -r 30 -i {SAMPLES}/vtest.avi {scaled} {video}", shell=True, check=True)
        row(f"`detect`, {frames} frames of {name}", f"subcat detect {video}", "decoding", decoding(video))
        row("`redact`, the same", f"subcat redact {video} -o out.mp4", "transcoding", decoding(video, X264))


def time_crowd() -> None:
    walker = cv2.VideoCapture(str(SAMPLES / "vtest.avi")).read()[1][210:318, 222:318]
    cv2.imwrite("crowd.png", np.tile(walker, (10, 20, 1)))
    count = len(
        json.loads(subprocess.check_output(["subcat", "detect", "crowd.png", "--max-detections", "0"]))["objects"]
    )
    found = (
        "gst-launch-1.0 -q filesrc location=crowd.png ! pngdec ! videoconvert ! video/x-raw,format=I420 ! "
        "imagefreeze num-buffers=100 ! subcatdetect max-detections=0 min-height=80"
    )
    for element in "subcattrack", "subcatoverlay", "subcatredact":
        name = f"`{element}`, 100 frames of {count} people"
        row(name, f"{found} ! {element} ! fakesink", "detecting", f"{found} ! fakesink", 2)


def time_data_sets() -> None:
    row("`check`, VOC's 3,502 pictures", f"subcat check {DATA}/voc2007")
    row("`eval`, 1,002 of them", f"subcat eval --model person {DATA}/voc2007")
    Path("many").mkdir()
    for i in range(MANY):
        if i % 1000 == 0:
            cv2.imwrite(f"{i}.jpg", np.random.default_rng(i).integers(0, 255, (48, 64, 3), np.uint8))
        os.link(f"{i - i % 1000}.jpg", f"many/{i}.jpg")
        Path(f"many/{i}.txt").write_text("".join(f"{k} 0.{k + 3} 0.5 0.2 0.3\n" for k in range(5)))
    row(f"`check`, {MANY:,} tiny pictures of 5 boxes", "subcat check many")
    row("`convert`, the same", "subcat convert many -o many.json")


def main() -> None:
    if not (DATA / "voc2007").exists():
        return print("The jobs were skipped: there is no data.")
    print("\n| Job | seconds | MB | beside | seconds | ratio |\n|---|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        time_photos(sorted((DATA / "voc2007/JPEGImages").resolve().iterdir()))
        time_videos()
        time_crowd()
        time_data_sets()


if __name__ == "__main__":
    main()
