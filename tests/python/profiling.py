"""Runs `python -m astarscope profile`, in this process wherever that will do."""

import gc
import json
import os
import shutil
import subprocess
import sys

import pytest
import torch

from astarscope import _profiler
from astarscope.__main__ import main
from problems import ROOT

needs_tracing = pytest.mark.skipif(torch.__version__ < "2.1", reason="tracing needs PyTorch 2.1")

_MOCK = ROOT / "../shared/tools/mock-cuda/mockrun"
CUDA_PYTHON = os.environ.get("ASTARSCOPE_CUDA_PYTHON") or (torch.version.cuda and sys.executable)
_IS_MOCKED = not torch.cuda.is_available() and bool(CUDA_PYTHON and _MOCK.exists() and shutil.which("nvcc"))
CUDA_GPUS = 2 if _IS_MOCKED else torch.cuda.device_count()


def profile_here(*arguments):
    """Gives the exit status."""
    saved = sys.argv, list(sys.path), sys.modules["__main__"]
    try:
        return main(["profile", *map(str, arguments)])
    finally:
        sys.argv, sys.path[:], sys.modules["__main__"] = saved
        gc.collect(0)


def python(*arguments, launcher=(sys.executable,), **options):
    return subprocess.run([*launcher, *map(str, arguments)], capture_output=True, text=True, **options)


def cuda_python(*arguments, needs_values=False, **options):
    if not _IS_MOCKED:
        return python(*arguments, **options)
    environment = {**os.environ, "MOCK_GPUS": "16384,16384", "MOCK_VALUES": "1" if needs_values else ""}
    return python(*arguments, launcher=("bash", _MOCK, CUDA_PYTHON), env=environment, **options)


def profile_apart(*arguments, **options):
    return python("-m", "astarscope", "profile", *arguments, **options)


def explain(path, at="peak"):
    return json.loads(_profiler.Diagnosis(path).json(at))
