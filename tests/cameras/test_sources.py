"""Each way to reach a camera, or a file on a server."""

import http.server
import io
import json
import os
import subprocess
import threading
import time
from pathlib import Path

import pytest
from PIL import Image
from servers import HERE, MODEL, PASSWORD, free_port, lines_of, make_certificate, start_camera, wait_until


def detect(start, *arguments, **options):
    with open("errors", "w") as errors:
        return start("subcat", "detect", "--model", MODEL, "--log", "log", *arguments, stderr=errors, **options)


def wait_for_frames():
    wait_until(lambda: sum("objects" in record for record in lines_of(Path("log"))) > 2)


class Files(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/mjpeg":
            return super().do_GET()
        picture = io.BytesIO()
        Image.open("lamp.png").save(picture, "JPEG")
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next")
        self.end_headers()
        while True:
            self.wfile.write(b"--next\r\nContent-Type: image/jpeg\r\n\r\n" + picture.getvalue() + b"\r\n")
            time.sleep(0.1)


@pytest.fixture
def web(start):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_mjpeg_over_http(start, web):
    detect(start, f"{web}/mjpeg")
    wait_for_frames()


def test_a_file_over_http_is_read_once_with_its_sound(start, web):
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=r=7", "-f", "lavfi", "-i", "sine", "-t", "1", "a.mp4"],
        check=True,
    )
    assert detect(start, f"{web}/a.mp4?key=hunter2", "-o", "copy.mp4").wait(60) == 0
    assert [record["frame"] for record in lines_of(Path("log"))] == list(range(7))
    assert "hunter2" not in Path("log").read_text()
    assert b"codec_type=audio" in subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "copy.mp4"])
    assert detect(start, f"{web}/lamp.png").wait(60) == 0
    assert len(lines_of(Path("log"))) == 1
    assert detect(start, f"{web}/gone.mp4").wait(60) == 1
    assert "404" in Path("errors").read_text()


def test_rtsp_over_udp_alone(start):
    start_camera(start, port := free_port(), "udp")
    detect(start, f"rtsp://user:{PASSWORD}@127.0.0.1:{port}/camera")
    wait_for_frames()


def test_rtsps_trusts_only_the_certificate_that_is_given(start):
    make_certificate("camera")
    make_certificate("stranger")
    start_camera(start, port := free_port(), "tls")
    address = f"rtsps://user:{PASSWORD}@127.0.0.1:{port}/camera"
    for options in [], ["--ca", "stranger.pem"]:
        job = detect(start, address, *options)
        wait_until(lambda: "certificate" in Path("errors").read_text())
        job.kill()
        assert not any("objects" in record for record in lines_of(Path("log")))
    detect(start, address, "--ca", "camera.pem")
    wait_for_frames()


@pytest.mark.parametrize("argument", ["env:CAMERA", "@camera.txt"])
def test_an_address_with_an_awkward_password_comes_from_elsewhere(start, argument):
    start_camera(start, port := free_port(), password="hun@ter2")
    address = f"rtsp://user:hun@ter2@127.0.0.1:{port}/camera"
    Path("camera.txt").write_text(f"\ufeff{address}\r\n")
    detect(start, argument, env=os.environ | {"CAMERA": address})
    wait_for_frames()
    assert "ter2" not in Path("log").read_text() + Path("errors").read_text()


def test_a_decoder_that_keeps_its_frames_on_a_gpu_is_passed_over(start):
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "gstreamer-1.0"], text=True).split()
    subprocess.run(["c++", "-shared", "-fPIC", HERE / "gpu_decoder.cpp", "-o", "libgstgpu.so", *flags], check=True)
    environment = os.environ | {"GST_PLUGIN_PATH": os.getcwd(), "GST_REGISTRY": "registry.bin"}
    subprocess.run(["gst-inspect-1.0", "gpudec"], check=True, env=environment)
    start_camera(start, port := free_port())
    detect(start, f"rtsp://user:{PASSWORD}@127.0.0.1:{port}/camera", env=environment)
    wait_for_frames()


def test_a_files_run_adds_to_a_cameras_history_which_a_kill_leaves_nearly_whole(start):
    start_camera(start, port := free_port())
    count = [
        "subcat",
        "count",
        "--model",
        MODEL,
        "--zone",
        "z:0,0,240,0,240,128,0,128",
        "--csv",
        "t.csv",
        "--log",
        "log",
    ]
    job = start(*count, "--every", "1d", f"rtsp://user:{PASSWORD}@127.0.0.1:{port}/camera")
    wait_until(lambda: Path("t.csv").exists() and ",,,1," in Path("t.csv").read_text())
    job.kill()
    job.wait()
    before = {name: Path(name).read_text() for name in ("t.csv", "log")}
    subprocess.run([*count, "lamp.png", "--overwrite"], check=True)
    for name, history in before.items():
        assert Path(name).read_text().startswith(history)
        assert len(Path(name).read_text()) > len(history)
    assert json.loads(before["log"].splitlines()[0])["event"] == "enter"
