"""Tells an OOM from other errors."""

import re

import torch

# Only PyTorch's caching allocator has a type of error for it. These raise a plain RuntimeError.
_REFUSALS = re.compile(
    r"DefaultCPUAllocator: (can't allocate|not enough) memory"  # The host allocator.
    r"|std::bad_alloc"
    r"|(CUDA|HIP)( driver)?( error:)? out of memory|CUDA_ERROR_OUT_OF_MEMORY"  # The runtime and the driver.
    r"|CU[A-Z]+_\w*ALLOC(ATION)?_FAILED"  # cuBLAS, cuDNN and their like.
)


def is_out_of_memory(error: BaseException) -> bool:
    # The first is `torch.OutOfMemoryError`, by the name that it has in every version.
    if isinstance(error, torch.cuda.OutOfMemoryError | MemoryError):
        return True
    return isinstance(error, RuntimeError) and _REFUSALS.search(str(error)) is not None
