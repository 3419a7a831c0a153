"""An ONNX file on each runtime that takes it, on one thread."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import ncnn
import numpy as np
import onnxruntime
import openvino
from networks import Floats

Network = Callable[[Floats], list[Floats]]
AVX2_ONLY = os.environ.get("ONEDNN_MAX_CPU_ISA") == "AVX2"


def keep_subcat_to_avx2() -> None:
    """By hwy::SetSupportedTargetsForTest(HWY_AVX2)."""
    ctypes.CDLL("libhwy.so.1")["_ZN3hwy26SetSupportedTargetsForTestEl"](ctypes.c_int64(1 << 9))


def on_openvino(path: Path) -> Network:
    """It chooses bfloat16 where the CPU has that."""
    settings = {"INFERENCE_NUM_THREADS": 1, "PERFORMANCE_HINT": "LATENCY"}
    request = openvino.Core().compile_model(path, "CPU", settings).create_infer_request()
    return lambda blob: list(request.infer(blob, share_inputs=True, share_outputs=True).values())


def on_onnx_runtime(path: Path) -> Network:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options)
    name = session.get_inputs()[0].name
    return lambda blob: list(session.run(None, {name: blob}))


def on_ncnn(path: Path) -> Network:
    converter = next(Path(sys.prefix).glob("lib/*/site-packages/pnnx/pnnx"))
    subprocess.run([converter, path.name, "fp16=0"], cwd=path.parent, check=True, capture_output=True)
    net = ncnn.Net()
    net.opt.num_threads = 1
    if net.load_param(str(path.with_suffix(".ncnn.param"))) or net.load_model(str(path.with_suffix(".ncnn.bin"))):
        raise RuntimeError(f"ncnn cannot load {path}")

    def run(blob: Floats) -> list[Floats]:
        with net.create_extractor() as extractor:
            extractor.input("in0", ncnn.Mat(blob[0]))
            return [np.array(extractor.extract(name)[1])[None] for name in sorted(net.output_names(), key=order)]

    def order(name: str) -> int:
        return int(name.removeprefix("out"))

    return run


def runtimes_for(path: Path) -> dict[str, Network]:
    """Only OpenVINO can be kept to AVX2, and ncnn's converter takes no int8."""
    loaders = {"OpenVINO": on_openvino}
    if not AVX2_ONLY:
        loaders["ONNX Runtime"] = on_onnx_runtime
    if not AVX2_ONLY and not path.stem.endswith("int8"):
        loaders["ncnn"] = on_ncnn
    return {name: load(path) for name, load in loaders.items()}
