"""Lists the pictures that the bundled models may learn from."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

SOURCES = Path(__file__).parent.parent / "sources.toml"
EXTENSIONS = {".jpg", ".jpeg", ".png"}
NEAR_BITS = 8  # Two perceptual hashes that differ in no more bits are of one picture.


@dataclass
class Source:
    name: str  # A repository, or one of the data sets.
    root: Path
    pictures: list[Path]
    commits: list[str]
    megapixels: float = 0.34  # The size at which DETR sees them.


def pictures_in(folders: Iterable[Path]) -> list[Path]:
    return sorted(path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in EXTENSIONS)


def without_augmented_copies(paths: list[Path]) -> list[Path]:
    """Roboflow exports repeat a picture with changes, under names that differ only after ".rf."."""
    return sorted({path.name.split(".rf.")[0] if ".rf." in path.name else str(path): path for path in paths}.values())


def voc_split(data: Path, split: str) -> list[Path]:
    names = (data / f"voc2007/ImageSets/Main/{split}.txt").read_text().split()
    return [data / f"voc2007/JPEGImages/{name}.jpg" for name in names]


def training_sources(data: Path, pictures: Path) -> Iterator[Source]:
    """A source that has not been checked out has no pictures."""
    yield Source("voc2007", data / "voc2007", voc_split(data, "train"), [])
    for name in "inria", "scene15":
        yield Source(name, data / name, pictures_in([data / name / "train"]), [])
    for name, entry in tomllib.loads(SOURCES.read_text())["sources"].items():
        found = without_augmented_copies(pictures_in(pictures / name / folder for folder in entry["folders"]))
        yield Source(name, pictures / name, found, entry["commits"], entry.get("megapixels", Source.megapixels))


def perceptual_hash(picture: cv2.typing.MatLike) -> NDArray[np.bool_]:
    grey = cv2.cvtColor(cv2.resize(picture, (32, 32), interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.dct(grey.astype(np.float32))[:8, :8].ravel() > 0)


class ScoringPictures:
    """All validation and test pictures."""

    def __init__(self, data: Path, pictures: Path) -> None:
        folders = [folder for name in ("val", "test") for folder in data.glob(f"**/{name}") if folder.is_dir()]
        for name, entry in tomllib.loads(SOURCES.read_text())["sources"].items():
            folders += [pictures / name / folder for folder in entry.get("scoring", [])]
        for folder in folders:
            if not folder.is_dir():
                raise SystemExit(f"{folder}: no such folder")
        paths = voc_split(data, "val") + pictures_in(folders)
        self.hashes = np.array([perceptual_hash(cv2.imread(str(path))) for path in paths])

    def has_near_copy(self, picture: cv2.typing.MatLike) -> bool:
        views = picture, cv2.flip(picture, 1)
        return any((self.hashes != perceptual_hash(view)).sum(1).min() <= NEAR_BITS for view in views)
