#!/usr/bin/env python3
"""Converts the ImageNet backbone into starting weights for the trainer: mobilenet.py PICTURES OUT

Batch norm is folded into the convolutions. Each channel is then scaled to a root mean square of 1 on the JPEG files in
the folder PICTURES, so that one learning rate suits them all.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import timm
import torch
from torch import nn

MODEL = "mobilenetv4_conv_small.e2400_r224_in1k"
MEAN = torch.tensor([123.675, 116.28, 103.53])
SPREAD = torch.tensor([58.395, 57.12, 57.375])
SAMPLES = 64


@dataclass
class Layer:
    weight: torch.Tensor  # By output channel, row, column and input channel.
    bias: torch.Tensor
    power: torch.Tensor  # Each channel's mean square.
    adds: "Layer | None" = None


def fold(conv: nn.Conv2d, norm: nn.BatchNorm2d, output: torch.Tensor) -> Layer:
    gain = norm.weight / (norm.running_var + norm.eps).sqrt()
    weight = conv.weight.permute(0, 2, 3, 1) * gain[:, None, None, None]
    return Layer(weight, norm.bias - gain * norm.running_mean, output.square().mean((0, 2, 3)))


def layers_of(network: nn.Module, values: torch.Tensor) -> list[Layer]:
    layers: list[Layer] = []
    stem = nn.Sequential(network.conv_stem, network.bn1)
    for block in [stem, *(block for stage in network.blocks for block in stage)]:
        before, given = layers[-1:], values
        parts = [part for part in block.modules() if isinstance(part, nn.Conv2d | nn.BatchNorm2d)]
        for conv, norm in zip(parts[::2], parts[1::2], strict=True):
            values = norm(conv(values))
            layers.append(fold(conv, norm, values))
        if getattr(block, "has_skip", False):
            values = values + given
            layers[-1].adds, layers[-1].power = before[0], values.square().mean((0, 2, 3))
    return layers


def read_folded_pixels(stem: Layer) -> None:
    """The trainer's cells hold 2x2 pixels of four values, each (pixel - 128.5) / 64 on average."""
    stem.bias += (stem.weight * (128.5 - MEAN) / SPREAD).sum((1, 2, 3))
    wide = nn.functional.pad(stem.weight * 64 / SPREAD, (0, 1, 1, 0, 1, 0))
    stem.weight = wide.reshape(-1, 2, 2, 2, 2, 4).permute(0, 1, 3, 2, 4, 5).reshape(-1, 2, 2, 16)


def equalize(layers: list[Layer]) -> None:
    for layer in reversed(layers):
        if layer.adds:  # Maps that are added must keep one scale.
            layer.adds.power = (layer.adds.power + layer.power) / 2
    before = torch.ones(16)
    for layer in layers:
        if layer.adds:
            layer.power = layer.adds.power
        size = layer.power.clamp(min=layer.power.median() / 25).sqrt()
        inputs = before[:, None, None, None] if layer.weight.shape[3] == 1 else before
        layer.weight, layer.bias = layer.weight * inputs / size[:, None, None, None], layer.bias / size
        before = size


def main(pictures: Path, out: Path) -> None:
    samples = [cv2.resize(cv2.imread(str(path)), (256, 256)) for path in sorted(pictures.rglob("*.jpg"))[:SAMPLES]]
    rgb = torch.stack([torch.from_numpy(sample) for sample in samples]).flip(-1)
    layers = layers_of(timm.create_model(MODEL, pretrained=True).eval(), ((rgb - MEAN) / SPREAD).permute(0, 3, 1, 2))
    read_folded_pixels(layers[0])
    equalize(layers)
    torch.cat([values.flatten() for layer in layers for values in (layer.weight, layer.bias)]).numpy().tofile(out)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with torch.inference_mode():
        main(Path(sys.argv[1]), Path(sys.argv[2]))
