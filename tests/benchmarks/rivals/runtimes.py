"""An ONNX file on each runtime that takes it, on one thread."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import cv2
import ncnn
import numpy as np
import onnxruntime
import openvino
from networks import Floats
from numpy.typing import NDArray

Frame = NDArray[np.uint8]
Network = Callable[[Frame], list[Floats]]  # From a BGR frame of the network's size.
AVX2_ONLY = os.environ.get("ONEDNN_MAX_CPU_ISA") == "AVX2"


def keep_subcat_to_avx2() -> None:
    """By hwy::SetSupportedTargetsForTest(HWY_AVX2)."""
    ctypes.CDLL("libhwy.so.1")["_ZN3hwy26SetSupportedTargetsForTestEl"](ctypes.c_int64(1 << 9))


def blob_of(frame: Frame, rgb_shares: bool) -> Floats:
    planes = cv2.split(frame)
    blob = np.empty((1, 3, *frame.shape[:2]), np.float32)
    for target, plane in zip(blob[0], planes[::-1] if rgb_shares else planes):
        np.multiply(plane, np.float32(1 / 255 if rgb_shares else 1), out=target)
    return blob


def on_openvino(path: Path, rgb_shares: bool) -> Network:
    """It chooses bfloat16 where the CPU has that, and is quickest when it converts the pixels itself."""
    core = openvino.Core()
    builder = openvino.preprocess.PrePostProcessor(core.read_model(path))
    source, colours = builder.input(), openvino.preprocess.ColorFormat
    source.tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC")).set_color_format(colours.BGR)
    source.model().set_layout(openvino.Layout("NCHW"))
    source.preprocess().convert_element_type(openvino.Type.f32)
    if rgb_shares:
        source.preprocess().convert_color(colours.RGB).scale(255.0)
    settings = {"INFERENCE_NUM_THREADS": 1, "PERFORMANCE_HINT": "LATENCY"}
    if AVX2_ONLY:
        settings["INFERENCE_PRECISION_HINT"] = "f32"
    request = core.compile_model(builder.build(), "CPU", settings).create_infer_request()
    return lambda frame: list(request.infer(frame[None], share_inputs=True, share_outputs=True).values())


def on_onnx_runtime(path: Path, rgb_shares: bool) -> Network:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options)
    name = session.get_inputs()[0].name
    return lambda frame: list(session.run(None, {name: blob_of(frame, rgb_shares)}))


def on_ncnn(path: Path, rgb_shares: bool) -> Network:
    converter = next(Path(sys.prefix).glob("lib/*/site-packages/pnnx/pnnx"))
    subprocess.run([converter, path.name, "fp16=0"], cwd=path.parent, check=True, capture_output=True)
    net = ncnn.Net()
    net.opt.num_threads = 1
    if net.load_param(str(path.with_suffix(".ncnn.param"))) or net.load_model(str(path.with_suffix(".ncnn.bin"))):
        raise RuntimeError(f"ncnn cannot load {path}")

    def run(frame: Frame) -> list[Floats]:
        kinds = ncnn.Mat.PixelType
        pixels = ncnn.Mat.from_pixels(
            frame, kinds.PIXEL_BGR2RGB if rgb_shares else kinds.PIXEL_BGR, *frame.shape[1::-1]
        )
        if rgb_shares:
            pixels.substract_mean_normalize([], [1 / 255] * 3)
        with net.create_extractor() as extractor:
            extractor.input("in0", pixels)
            return [np.array(extractor.extract(name)[1])[None] for name in sorted(net.output_names(), key=order)]

    def order(name: str) -> int:
        return int(name.removeprefix("out"))

    return run


def runtimes_for(path: Path, rgb_shares: bool = True) -> dict[str, Network]:
    """Only OpenVINO can be kept to AVX2, and ncnn's converter takes no int8."""
    loaders = {"OpenVINO": on_openvino}
    if not AVX2_ONLY:
        loaders["ONNX Runtime"] = on_onnx_runtime
    if not AVX2_ONLY and not path.stem.endswith("int8"):
        loaders["ncnn"] = on_ncnn
    return {name: load(path, rgb_shares) for name, load in loaders.items()}
