import json
import subprocess

import pytest
from PIL import Image, ImageDraw
from servers import HERE, MODEL


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lamp = Image.new("RGB", (72, 72), (120, 120, 120))
    with Image.open(HERE.parent / "fixtures/lamp.png") as picture:
        found = json.loads(subprocess.check_output(["subcat", "detect", "--model", MODEL, picture.filename]))
        x, y, width, height = (found["objects"][0][key] for key in ("x", "y", "width", "height"))
        disc = Image.new("L", (60, 60))
        ImageDraw.Draw(disc).ellipse((0, 0, 59, 59), fill=255)
        lamp.paste(picture.crop((x, y, x + width, y + height)).resize(disc.size), (6, 6), disc)
    lamp.save("lamp.png")
    processes = []

    def popen(*command, **options):
        processes.append(subprocess.Popen([str(word) for word in command], **options))
        return processes[-1]

    yield popen
    for process in processes:
        process.kill()
        process.communicate()
