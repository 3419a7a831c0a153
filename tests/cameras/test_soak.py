"""Live jobs, with servers that are killed. SOAK_MINUTES=20 gives the long form: four cameras, and ten kills of each."""

import csv
import json
import math
import os
import signal
import subprocess
import time
from datetime import datetime
from pathlib import Path

import pytest
from servers import HERE, MODEL, PASSWORD, free_port, lines_of, retained, start_broker, start_camera, wait_until

PERIOD = 4
MINUTES = float(os.environ.get("SOAK_MINUTES", 0))
CAMERAS = ["door", "back yard/#", "c", "d"] if MINUTES else ["door", "back yard/#"]
KILLS = 10 if MINUTES else 1


def clock(record):
    return datetime.fromisoformat(record["time"]).timestamp()


def megabytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def check_crossings(log, camera, outages, began, ended):
    """Each passage counts once, unless the camera was away for part of it."""
    crossings = [e for e in log if e.get("event") == "cross" and e["camera"] == camera]
    assert all(event["direction"] == "forward" for event in crossings)
    passages = [round(clock(event) / PERIOD) for event in crossings]
    assert len(passages) == len(set(passages))
    for passage in range(math.ceil(began / PERIOD + 0.25), math.floor(ended / PERIOD - 0.25) + 1):
        moment = passage * PERIOD
        assert passage in passages or any(first - 1.2 < moment < last + 0.7 for first, last in outages)
    return len(crossings)


def test_counts_outlive_the_camera_and_the_broker(start):
    rtsp, mqtt = free_port(), free_port()
    camera, broker = start_camera(start, rtsp), start_broker(start, mqtt)
    log = Path("log")
    log.write_text('{"event": "earlier"}\n')
    command = ["subcat", "count", "--model", MODEL, "--line", "gate:50%,0%,50%,100%", "--log", log, "--csv", "t.csv"]
    command += ["--every", "5s", "--mqtt", f"mqtt://127.0.0.1:{mqtt}", "--snapshots", "shots", "--snapshots-mb", 0.1]
    for name in CAMERAS:
        command += [f"rtsp://user:{PASSWORD}@127.0.0.1:{rtsp}/camera", "--name", name]
    with open("errors", "w") as errors:
        job = start(*command, stderr=errors)
    wait_until(lambda: retained(mqtt, "subcat/+/status", len(CAMERAS)) == ["online"] * len(CAMERAS))
    began = time.time()
    assert json.loads(retained(mqtt, "subcat/door/events")[0])["line"] == "gate"

    outages, returns, memory = [], [], []
    for kill in range(1, KILLS + 1):
        killed = time.time()
        for server in camera, broker:
            server.kill()
            server.wait()
        time.sleep(2 + kill % 5)
        broker, camera = start_broker(start, mqtt), start_camera(start, rtsp)
        restarted = time.time()
        wait_until(lambda: sum(e.get("event") == "gap" for e in lines_of(log)) == kill * len(CAMERAS))
        assert retained(mqtt, "subcat/+/lines/gate/forward", len(CAMERAS))[len(CAMERAS) - 1].isdigit()
        returns.append(time.time() - restarted)
        outages.append((killed, max(clock(e) for e in lines_of(log) if e.get("event") == "gap")))
        time.sleep(max(began + 60 * MINUTES * kill / KILLS - time.time(), 1.5 * PERIOD))
        memory.append(megabytes(job))

    sensor = json.loads(retained(mqtt, "homeassistant/sensor/+/+/config")[0])
    assert retained(mqtt, sensor["availability_topic"]) == ["online"]
    assert retained(mqtt, sensor["state_topic"])[0].isdigit()
    ended = time.time()
    job.send_signal(signal.SIGTERM)
    assert job.wait(10) == 128 + signal.SIGTERM
    assert retained(mqtt, "subcat/door/status") == ["offline"]

    records = lines_of(log)
    assert records[0] == {"event": "earlier"}
    rows = list(csv.DictReader(Path("t.csv").read_text("utf-8-sig").splitlines()))
    for name in CAMERAS:
        count = check_crossings(records, name, outages, began, ended)
        assert [r["lines"]["gate"]["forward"] for r in records if "lines" in r and r["camera"] == name] == [count]
        assert sum(int(row["forward"]) for row in rows if row["source"] == name) == count
    assert 0 < sum(file.stat().st_size for file in Path("shots").iterdir()) <= 100_000
    assert PASSWORD not in log.read_text() + Path("errors").read_text() + Path("t.csv").read_text()
    print(f"\n{count} crossings a camera; back within {max(returns):.1f} s; MB: {[round(m) for m in memory]}")
    if MINUTES:
        assert max(returns) < 5
        assert max(memory[KILLS // 2 :]) < 1.1 * max(memory[1 : KILLS // 2])


def test_a_stalled_camera_is_noticed_and_a_killed_job_leaves_its_will(start):
    rtsp, mqtt = free_port(), free_port()
    camera = start_camera(start, rtsp)
    start_broker(start, mqtt)
    address = f"rtsp://user:{PASSWORD}@127.0.0.1:{rtsp}/camera"
    with open("log", "w") as out:
        start(HERE.parent.parent / "pipelines/rtsp.sh", address, MODEL, stdout=out)
    counter = start("subcat", "count", address, "--zone", "z:0,0,9,0,9,9", "--mqtt", f"mqtt://127.0.0.1:{mqtt}/home")
    assert retained(mqtt, "home/camera1/status") == ["online"]
    counter.kill()
    wait_until(lambda: retained(mqtt, "home/camera1/status") == ["offline"])

    log = Path("log")
    wait_until(lambda: any(o["track"] for record in lines_of(log) for o in record["objects"]))
    assert abs(clock(lines_of(log)[-1]) - time.time()) < 10
    camera.send_signal(signal.SIGSTOP)
    wait_until(lambda: "no frame has come" in lines_of(log)[-1].get("cause", ""))
    camera.send_signal(signal.SIGCONT)
    wait_until(lambda: "objects" in lines_of(log)[-1])
    assert PASSWORD not in log.read_text()


@pytest.mark.parametrize("secret", ["me:hunter2@", "me:hun/ter2@x@", "me:hun ter2@"])
def test_no_message_shows_a_password(secret):
    for arguments in (
        ["detect", f"nothing://{secret}127.0.0.1/a?password=hunter2"],
        ["count", "a.mp4", "--line", "a:0,0,1,1", "--mqtt", f"mqt://{secret}127.0.0.1"],
        ["check", "a", f"rtsp://{secret}127.0.0.1"],
    ):
        run = subprocess.run(["subcat", *arguments], capture_output=True, text=True)
        assert run.returncode != 0
        assert "ter2" not in run.stdout + run.stderr
