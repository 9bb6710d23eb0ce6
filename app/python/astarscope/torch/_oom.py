"""Tells an OOM from other errors."""

import re

import torch

# Only PyTorch's caching allocator has a type of error for it, and only from 1.13 on.
OutOfMemoryError: type[RuntimeError] = getattr(torch.cuda, "OutOfMemoryError", RuntimeError)

_REFUSALS = re.compile(
    r"DefaultCPUAllocator: (can't allocate|not enough) memory"  # The host allocator.
    r"|std::bad_alloc"
    r"|(CUDA|HIP)( driver)?( error:)? out of memory|CUDA_ERROR_OUT_OF_MEMORY"  # The runtime and the driver.
    r"|CU[A-Z]+_\w*ALLOC(ATION)?_FAILED"  # cuBLAS, cuDNN and their like.
)
_NO_CUDNN_PLAN = re.compile(r"(GET|FIND) was unable to find an engine|Unable to find a valid cuDNN algorithm")
_REQUEST = re.compile(r"Tried to allocate ([\d.]+ [KMG]iB)")


def is_out_of_memory(error: BaseException, refusals_before: int = 0) -> bool:
    """`refusals_before` is what `count_refusals` gave before the work that failed."""
    if isinstance(error, MemoryError) or (
        OutOfMemoryError is not RuntimeError and isinstance(error, OutOfMemoryError)
    ):
        return True
    if not isinstance(error, RuntimeError):
        return False
    # PyTorch swallows the OOMs of cuDNN's workspaces, and then says what it says for an unsupported shape.
    if _NO_CUDNN_PLAN.search(str(error)):
        return count_refusals() > refusals_before
    return _REFUSALS.search(str(error)) is not None


def count_refusals() -> int:
    """Those of PyTorch's allocator so far, on all GPUs."""
    gpus = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
    return sum(torch.cuda.memory_stats(index).get("num_ooms", 0) for index in gpus)


def message_of(error: BaseException) -> str:
    """Without the traceback that a data loader's worker puts in front."""
    lines = str(error).strip().splitlines() or ["Out of memory."]
    return lines[-1] if any(line.startswith("Original Traceback") for line in lines) else lines[0]


def request_in(message: str) -> str | None:
    """The size that PyTorch's message names, like `20.00 MiB`."""
    found = _REQUEST.search(message)
    return found and found[1]
