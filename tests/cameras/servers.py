"""Cameras and brokers on loopback."""

import json
import socket
import subprocess
import time
from pathlib import Path

HERE = Path(__file__).parent
MODEL = HERE.parent / "fixtures/lamps-v2.subcat"
PASSWORD = "s3cret"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, seconds=30):
    deadline = time.time() + seconds
    while not condition():
        assert time.time() < deadline
        time.sleep(0.05)


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lines_of(path):
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


def start_camera(start, port, *options, password=PASSWORD):
    server = start(HERE / "rtsp_server.py", port, password, "lamp.png", *options, stdout=subprocess.PIPE)
    assert server.stdout.readline() == b"ready\n"
    return server


def start_broker(start, port, settings=""):
    Path("broker.conf").write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\n{settings}")
    broker = start("/usr/sbin/mosquitto", "-c", "broker.conf", stderr=subprocess.DEVNULL)
    wait_until(lambda: is_open(port))
    return broker


def retained(port, topic, count=1, options=()):
    command = ["mosquitto_sub", "-h", "127.0.0.1", "-p", str(port), "-t", topic, "-C", str(count), "-W", "10"]
    return subprocess.run([*command, *options], capture_output=True, text=True).stdout.splitlines()


def make_certificate(name):
    """A self-signed one, in NAME.pem, with its key in NAME.key."""
    command = f"openssl req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name}.pem -days 1 -subj /CN={name}"
    subprocess.run([*command.split(), "-addext", "subjectAltName=IP:127.0.0.1"], check=True, capture_output=True)
