import getpass
import json
import subprocess
import time
from pathlib import Path

from servers import MODEL, PASSWORD, free_port, make_certificate, retained, start_broker, start_camera, wait_until


def count(start, rtsp, broker, line, *options):
    camera = f"rtsp://user:{PASSWORD}@127.0.0.1:{rtsp}/camera"
    return start("subcat", "count", camera, "--model", MODEL, "--line", f"{line}:9,0,9,99", "--mqtt", broker, *options)


def test_mqtts_connects_to_a_broker_that_is_late_and_again_after_it_restarts(start):
    make_certificate("broker")
    start_camera(start, rtsp := free_port())
    port = free_port()
    count(start, rtsp, f"mqtts://127.0.0.1:{port}", "door", "--ca", "broker.pem")
    time.sleep(1)
    for _ in range(2):
        broker = start_broker(start, port, f"user {getpass.getuser()}\ncertfile broker.pem\nkeyfile broker.key\n")
        wait_until(lambda: retained(port, "subcat/+/status", options=["--cafile", "broker.pem"]) == ["online"])
        broker.kill()
        broker.wait()


def test_a_camera_keeps_its_client_id_and_loses_the_sensors_of_lines_that_are_gone(start):
    start_camera(start, rtsp := free_port())
    start_broker(start, port := free_port(), f"user {getpass.getuser()}\nlog_dest file {Path.cwd()}/broker.log\n")

    def sensors():
        command = f"mosquitto_sub -h 127.0.0.1 -p {port} -i test -t homeassistant/# --retained-only -W 1"
        lines = subprocess.run(command.split(), capture_output=True, text=True).stdout.splitlines()
        return {json.loads(line)["name"].split()[0] for line in lines}

    for line in "old", "new":
        job = count(start, rtsp, f"mqtt://127.0.0.1:{port}", line)
        wait_until(lambda: sensors() == {line})
        job.kill()
    connections = [line for line in Path("broker.log").read_text().splitlines() if "New client connected" in line]
    assert len({line.split(" as ")[1].split()[0] for line in connections} - {"test"}) == 1
