"""The rivals' networks as ONNX files, which every runtime reads."""

import configparser
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime import quantization

Floats = NDArray[np.float32]


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.channels = {"input": 3}
        self.random = np.random.default_rng(0)

    def constant(self, values: object) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values, np.float32), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def add(self, kind: str, *inputs: str, channels: int = 0, **attributes: object) -> str:
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        self.channels[name] = channels or self.channels[inputs[0]]
        return name

    def convolve(self, source: str, weights: Floats, bias: Floats, stride: int) -> str:
        size, group = weights.shape[2], self.channels[source] // weights.shape[1]
        inputs = source, self.constant(weights), self.constant(bias)
        shape = {"kernel_shape": [size] * 2, "strides": [stride] * 2, "pads": [(size - 1) // 2] * 4}
        return self.add("Conv", *inputs, channels=len(bias), group=group, **shape)

    def join(self, *sources: str) -> str:
        return self.add("Concat", *sources, channels=sum(self.channels[source] for source in sources), axis=1)

    def pool(self, source: str, size: int) -> str:
        return self.add("MaxPool", source, kernel_shape=[size] * 2, pads=[size // 2] * 4)

    def double(self, source: str) -> str:
        # Spelled out as PyTorch does, or ncnn's converter does not know it.
        modes = {"coordinate_transformation_mode": "asymmetric", "mode": "nearest", "nearest_mode": "floor"}
        return self.add("Resize", source, "", self.constant([1, 1, 2, 2]), channels=0, cubic_coeff_a=-0.75, **modes)

    def save(self, outputs: list[str], size: tuple[int, int], path: Path) -> Path:
        source = helper.make_tensor_value_info("input", onnx.TensorProto.FLOAT, [1, 3, size[1], size[0]])
        ends = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, path.stem, [source], ends, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
        onnx.save(onnx.shape_inference.infer_shapes(model), path)
        return path


def darknet_layers(cfg: Path) -> Iterator[tuple[str, configparser.SectionProxy]]:
    for kind, body in re.findall(r"^\[(\w+)\]([^[]*)", cfg.read_text(), re.MULTILINE)[1:]:
        parser = configparser.ConfigParser(strict=False)
        parser.read_string("[layer]" + body)
        yield kind, parser["layer"]


def from_darknet(cfg: Path, weights: Path, size: tuple[int, int], path: Path) -> tuple[Path, list[Floats]]:
    """Also gives each output's anchors."""
    stored = np.fromfile(weights, np.float32, offset=20)

    def take(*shape: int) -> Floats:
        nonlocal stored
        taken, stored = np.split(stored, [np.prod(shape)])
        return taken.reshape(shape)

    graph = Graph()
    maps: list[str] = []
    outputs, anchors = [], []
    for kind, layer in darknet_layers(cfg):
        last = maps[-1] if maps else "input"
        if kind == "convolutional":
            count, side = int(layer["filters"]), int(layer["size"])
            bias, gain = take(count), np.ones(count, np.float32)
            if layer.get("batch_normalize") == "1":
                scale, mean, variance = take(3, count)
                gain = scale / np.sqrt(variance + 1e-5)
                bias = bias - mean * gain
            kernel = take(count, graph.channels[last] // int(layer.get("groups", "1")), side, side)
            last = graph.convolve(last, kernel * gain[:, None, None, None], bias, int(layer["stride"]))
            last = graph.add("LeakyRelu", last, alpha=0.1) if layer["activation"] == "leaky" else last
        elif kind == "shortcut":
            last = graph.add("Add", last, maps[int(layer["from"])])
        elif kind == "route":
            sources = [maps[int(index)] for index in layer["layers"].split(",")]
            last = graph.join(*sources) if len(sources) > 1 else sources[0]
        elif kind == "maxpool":
            last = graph.pool(last, int(layer["size"]))
        elif kind == "upsample":
            last = graph.double(last)
        elif kind == "yolo":
            outputs.append(last)
            pairs = np.array(layer["anchors"].split(","), np.float32).reshape(-1, 2)
            anchors.append(pairs[[int(index) for index in layer["mask"].split(",")]])
        maps.append(last)
    return graph.save(outputs, size, path), anchors


def yolov5n(size: tuple[int, int], labels: int, path: Path) -> Path:
    """Its published architecture, with random weights that find nothing."""
    graph = Graph()

    def plain(source: str, count: int, side: int = 1, stride: int = 1, bias: float = 0) -> str:
        shape = count, graph.channels[source], side, side
        weights = graph.random.normal(0, 1.4 / np.sqrt(np.prod(shape[1:])), shape).astype(np.float32)
        return graph.convolve(source, weights, np.full(count, bias, np.float32), stride)

    def conv(source: str, count: int, side: int = 1, stride: int = 1) -> str:
        linear = plain(source, count, side, stride)
        return graph.add("Mul", linear, graph.add("Sigmoid", linear))

    def block(source: str, count: int, depth: int = 1, shortcut: bool = False) -> str:
        main = conv(source, count // 2)
        for _ in range(depth):
            changed = conv(conv(main, count // 2), count // 2, 3)
            main = graph.add("Add", main, changed) if shortcut else changed
        return conv(graph.join(main, conv(source, count // 2)), count)

    maps = [conv("input", 16, 6, 2)]
    for count, depth in (32, 1), (64, 2), (128, 3), (256, 1):
        maps.append(block(conv(maps[-1], count, 3, 2), count, depth, True))
    pooled = [conv(maps[4], 128)]
    for _ in range(3):
        pooled.append(graph.pool(pooled[-1], 5))
    top = conv(conv(graph.join(*pooled), 256), 128)
    middle = conv(block(graph.join(graph.double(top), maps[3]), 128), 64)
    fine = block(graph.join(graph.double(middle), maps[2]), 64)
    medium = block(graph.join(conv(fine, 64, 3, 2), middle), 128)
    coarse = block(graph.join(conv(medium, 128, 3, 2), top), 256)
    return graph.save([plain(each, 3 * (5 + labels), bias=-20) for each in (fine, medium, coarse)], size, path)


def with_fixed_size(source: Path, size: tuple[int, int], path: Path) -> Path:
    model = onnx.load(source)
    for dimension, length in zip(model.graph.input[0].type.tensor_type.shape.dim, (1, 3, size[1], size[0])):
        dimension.dim_value = length
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    model.graph.ClearField("value_info")
    onnx.save(onnx.shape_inference.infer_shapes(model), path)
    return path


def in_int8(source: Path, sample: Floats) -> Path:
    class OneSample:
        samples = iter([{"input": sample}])

        def get_next(self) -> dict[str, Floats] | None:
            return next(self.samples, None)

    path = source.with_stem(source.stem + "_int8")
    quantization.quantize_static(source, path, OneSample(), activation_type=quantization.QuantType.QUInt8)
    return path
