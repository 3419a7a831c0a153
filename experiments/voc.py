#!/usr/bin/python3
"""Trains the paper's variants on VOC train, and prints their tables for val.

Run it again to resume: results stay in build/voc.
"""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from voc_scoring import Scorer, Scores, interval

ROOT = Path(__file__).resolve().parent.parent
VOC = Path(os.environ.get("SUBCAT_DATA", ROOT.parent / "shared/data")) / "voc2007"
WORK = ROOT / "build/voc"

FIVE = ["horse", "car", "bicycle", "train", "tvmonitor"]
TWO = ["horse", "train"]

BEST = "15 by appearance, parts"
UNCALIBRATED = "15 by appearance, parts, calibration off"
RIGID = "15 by appearance, no parts"
DPM = "6 by aspect ratio, parts"
RIGID_DPM = "6 by aspect ratio, no parts"
CONTROL = "15 by aspect ratio, parts"
VARIANTS = {
    DPM: "-k 6 --init aspect --parts 8",
    BEST: "-k 15 --parts 8",
    RIGID_DPM: "-k 6 --init aspect",
    RIGID: "-k 15",
    CONTROL: "-k 15 --init aspect --parts 8",
}
# What the paper found for each difference, in mean AP over 20 classes.
CLAIMS = [
    (BEST, DPM, "+2.3"),
    (CONTROL, DPM, "-1.2"),
    (RIGID, DPM, "-1.4"),
    (RIGID, RIGID_DPM, ""),
    (BEST, UNCALIBRATED, "+0.5"),
]


def train(labels: list[str], options: str) -> Path:
    """The labels share one run, and so each picture's pyramid."""
    model = WORK / f"{'+'.join(labels)}{options.replace(' ', '')}.subcat"
    if not model.exists():
        chosen = ["--features=hog", *(f"--label={label}" for label in labels)]
        memory = f"--memory={2 * len(labels)}GB"
        command = ["subcat", "train", str(VOC), "--split=train", *chosen, *options.split(), memory, "-o", str(model)]
        subprocess.run(command, stdout=sys.stderr, check=True)
    return model


def without_calibration(model: Path) -> Path:
    """The same weights, with one sigmoid for all subcategories, so that windows rank by their raw scores."""
    content = model.read_bytes()
    length = int.from_bytes(content[:8], "little")
    header, data = json.loads(content[8 : 8 + length]), content[8 + length :]
    metadata = header.pop("__metadata__")
    description = json.loads(metadata["description"])
    for mixture in description["mixtures"]:
        members = mixture["subcategories"]
        weights = [member["examples"] for member in members]
        shared = {key: np.average([member["sigmoid"][key] for member in members], weights=weights) for key in "ab"}
        for member in members:
            member["sigmoid"] = shared
    metadata["description"] = json.dumps(description)
    digest = hashlib.sha256(f"{metadata['kind']}\n{metadata['description']}\n".encode())
    for name, tensor in sorted(header.items()):
        digest.update(f"{name} {tensor['dtype']} {'x'.join(map(str, tensor['shape']))}\n".encode())
        digest.update(data[slice(*tensor["data_offsets"])])
    text = json.dumps({"__metadata__": metadata | {"sha256": digest.hexdigest()}} | header).encode()
    result = model.with_suffix(".uncalibrated.subcat")
    result.write_bytes(len(text).to_bytes(8, "little") + text + data)
    return result


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    print()
    for row in [heading, ["---"] + ["--:"] * (len(heading) - 1), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)


def with_interval(samples: Scores, sign: str = "") -> str:
    low, high = interval(samples)
    return f"{samples[0]:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def compare_variants(scorer: Scorer) -> None:
    scores = {name: scorer.score(train(FIVE, options), FIVE) for name, options in VARIANTS.items()}
    scores[UNCALIBRATED] = scorer.score(without_calibration(train(FIVE, VARIANTS[BEST])), FIVE)
    rows = [[name, *(f"{ap:.1f}" for ap in aps[:, 0]), f"{aps[:, 0].mean():.1f}"] for name, aps in scores.items()]
    print_table(["Subcategories", *FIVE, "mean"], rows)
    rows = [
        [f"({a}) - ({b})", with_interval((scores[a] - scores[b]).mean(axis=0), "+"), paper] for a, b, paper in CLAIMS
    ]
    print_table(["Difference in mean AP", "here (95% interval)", "paper"], rows)


def compare_sizes(scorer: Scorer) -> None:
    scores = {k: scorer.score(train(FIVE if k == 15 else TWO, f"-k {k}"), TWO) for k in (1, 3, 6, 15, 25)}
    rows = [
        [
            str(k),
            *(f"{ap:.1f}" for ap in aps[:, 0]),
            with_interval((aps - scores[15]).mean(axis=0), "+") if k != 15 else "",
        ]
        for k, aps in scores.items()
    ]
    print_table(["K", *TWO, "mean, less that of K = 15"], rows)


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    scorer = Scorer(VOC)
    compare_variants(scorer)
    compare_sizes(scorer)


if __name__ == "__main__":
    main()
