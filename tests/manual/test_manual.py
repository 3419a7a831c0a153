"""Runs the commands and the Python of the README and the manual, page by page, and follows their links."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAMPLES = Path("/usr/share/doc/opencv-doc/examples/data")

# Commands that another part of CI runs, and the words there that do so.
ELSEWHERE = {
    "./dev demo": ("tests/models/bundled_test.cpp", '" demo"'),
    "./dev test": (".ci/run", "./dev test"),
    "./dev build": ("dev", "|| build"),
    "sudo apt-get build-dep": ("scripts/check-package.sh", "dpkg-buildpackage"),
    "dpkg-buildpackage": ("scripts/check-package.sh", "dpkg-buildpackage --build=binary --no-sign"),
    "sudo apt-get install": ("scripts/check-package.sh", "dpkg --install"),
    "sudo meson install": ("scripts/check-package.sh", "meson install"),
    "pip install": ("scripts/check-package.sh", 'pip" install'),
}
# There is no camera or screen here, and training is cut short.
STAND_INS = {
    r"^\./dev run ": "",
    r"v4l2src": "filesrc location=walk.mp4 ! decodebin",
    r"autovideosink": "fakesink",
    r"^(subcat train photos)(?!.*hog)": r"\1 --effort 0.12",
    r"(subcat\.train\(.*)\)": r"\1, effort=0.12)",
    r"^(subcat count) rtsp://camera/stream(.*)mqtt://broker(.*)": (
        r"timeout --preserve-status -s INT 4 \1 rtsp://user:word@127.0.0.1:$CAMERA_PORT/camera"
        r"\2mqtt://127.0.0.1:$BROKER_PORT\3 || [ $? = 130 ]; grep -q zones door.jsonl"
    ),
}


def shell(script, folder):
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"{script}\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
    return done.stdout


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    folder = tmp_path_factory.mktemp("material")
    shell(
        f"""
        video() {{ ffmpeg -v error -i {SAMPLES}/vtest.avi "$@"; }}
        video -t 1.5 walk.mp4
        video -frames:v 1 street.jpg
        video -t 0.5 -vf crop=320:160:0:416 empty.avi
        cp empty.avi holiday.avi
        mkdir -p frames places/lawn places/road
        video -t 60 -vf fps=0.2,crop=480:320:240:80 frames/%d.jpg
        video -t 8 -vf fps=1,crop=128:128:16*n:448 places/lawn/%d.jpg
        video -t 8 -vf fps=1,crop=128:128:300+16*n:100 places/road/%d.jpg
        subcat detect frames --export yolo -o photos
        echo person > labels.txt
        """,
        folder,
    )
    camera_port, broker_port = free_port(), free_port()
    os.environ.update(CAMERA_PORT=camera_port, BROKER_PORT=broker_port)
    camera = [ROOT / "tests/cameras/rtsp_server.py", camera_port, "word", folder / "places/road/1.jpg"]
    servers = [subprocess.Popen(camera), subprocess.Popen(["/usr/sbin/mosquitto", "-p", broker_port])]
    yield folder
    for server in servers:
        server.kill()
        server.wait()


def runnable(line):
    for start, (file, words) in ELSEWHERE.items():
        if line.startswith(start):
            assert words in (ROOT / file).read_text(), line
            return ""
    if hours_long := re.match(r"\./dev run ((?:models|experiments)/\S+)", line):
        assert os.access(ROOT / hours_long[1], os.X_OK), line
        return ""
    for pattern, stand_in in STAND_INS.items():
        line = re.sub(pattern, stand_in, line)
    return line


def blocks_of(page):
    found = re.findall(r"^( *)```(sh|python)\n(.*?)^ *```", page.read_text(), re.M | re.S)
    return [(kind, [line.removeprefix(indent) for line in text.splitlines()]) for indent, kind, text in found]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_commands_run(page, material, tmp_path):
    folder = shutil.copytree(material, tmp_path / "work")
    for kind, lines in blocks_of(page):
        text = "\n".join(map(runnable, lines))
        (folder / "example.py").write_text(text)
        shell(text if kind == "sh" else f"{sys.executable} example.py", folder)


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in anchors, f"{page.name}: {file}#{anchor}"


def test_generated_tables_are_current():
    shell("scripts/reference.py --check", ROOT)


def test_the_service_in_the_manual_is_the_installed_one():
    shown = re.search(r"```ini\n(.*?)```", (ROOT / "docs/counting.md").read_text(), re.S)[1]
    assert set(shown.splitlines()) <= set((ROOT / "pipelines/subcat-count.service").read_text().splitlines())


@pytest.mark.parametrize(("words", "offered"), [("subcat red", "redact"), ("subcat redact --rev", "--review")])
def test_completion(words, offered, tmp_path):
    script = f"""
        source <(subcat reference bash)
        COMP_WORDS=({words}) COMP_CWORD={len(words.split()) - 1}
        "$(complete -p subcat | awk '{{print $(NF - 1)}}')" subcat {words.split()[-1]}
        echo "${{COMPREPLY[*]}}"
    """
    assert shell(script, tmp_path).split() == [offered]
