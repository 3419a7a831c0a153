#!/usr/bin/env python3
"""Stores what DINOv2 sees in each picture, for distillation: dinov2_maps.py OUT < PICTURE_PATHS

OUT gets a file for each picture, named by the SHA-256 of its bytes: the columns, rows and channels of the map as
32-bit integers, then its cells as signed bytes. Pictures that have a file already are skipped.
"""

import hashlib
import random
import struct
import sys
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoModel

TEACHER = "facebook/dinov2-small"
PATCH = 14
MOST_PATCHES = 540
CHANNELS = 128
BYTE_SCALE = 16
MEAN = torch.tensor([0.485, 0.456, 0.406])
SPREAD = torch.tensor([0.229, 0.224, 0.225])


def features(teacher: torch.nn.Module, path: Path) -> torch.Tensor:
    """By row, column and channel."""
    picture = Image.open(path).convert("RGB")
    scale = min(1 / PATCH, (MOST_PATCHES / (picture.width * picture.height)) ** 0.5)
    columns, rows = (max(round(side * scale), 1) for side in picture.size)
    data = bytearray(picture.resize((columns * PATCH, rows * PATCH), Image.Resampling.BICUBIC).tobytes())
    pixels = (torch.frombuffer(data, dtype=torch.uint8).view(1, rows * PATCH, -1, 3) / 255 - MEAN) / SPREAD
    tokens = teacher(pixels.permute(0, 3, 1, 2).bfloat16()).last_hidden_state
    return tokens[0, 1:].float().view(rows, columns, -1)


def principal_axes(cells: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The mean, and a projection that is halfway to whitening: the weak directions tell like objects apart."""
    variances, axes = (values.flip(-1)[..., :CHANNELS] for values in torch.linalg.eigh(cells.T.cov()))
    return cells.mean(0), axes / variances**0.25 / variances.sqrt().mean().sqrt()


def main(out: Path) -> None:
    paths = [Path(line) for line in sorted(sys.stdin.read().splitlines())]
    random.Random(0).shuffle(paths)
    teacher = AutoModel.from_pretrained(TEACHER).bfloat16().eval()
    sample = {path: features(teacher, path) for path in paths[:300]}
    mean, projection = principal_axes(torch.cat([cells.flatten(0, 1) for cells in sample.values()]))
    out.mkdir(parents=True, exist_ok=True)
    for path in paths:
        file = out / hashlib.sha256(path.read_bytes()).hexdigest()
        if file.exists():
            continue
        cells = ((sample[path] if path in sample else features(teacher, path)) - mean) @ projection
        stored = (cells * BYTE_SCALE).round().clamp(-127, 127).to(torch.int8)
        partial = out / "partial"
        partial.write_bytes(struct.pack("<3i", cells.shape[1], cells.shape[0], CHANNELS) + stored.numpy().tobytes())
        partial.rename(file)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with torch.inference_mode():
        main(Path(sys.argv[1]))
