"""The safetensors format, so that trading models needs no further package."""

import json
import math
from pathlib import Path

import torch
from torch import Tensor

from astarscope._whole_file import write_whole

_TYPES = {"F16": torch.float16, "BF16": torch.bfloat16, "F32": torch.float32, "F64": torch.float64}
_LENGTH_BYTES = 8


def read_safetensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """Its floating-point tensors, as float32, and its metadata."""
    content = memoryview(path.read_bytes())
    if bytes(content[_LENGTH_BYTES : _LENGTH_BYTES + 1]) != b"{":
        raise ValueError(
            "this is not a safetensors file. For a PyTorch checkpoint, make the module with new_encoder, "
            "and call its load_state_dict"
        )
    start = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES], "little")
    try:
        header = json.loads(bytes(content[_LENGTH_BYTES:start]))
        metadata = dict(header.pop("__metadata__", {}))
        tensors = {}
        for name, entry in header.items():
            if entry["dtype"] in _TYPES and math.prod(entry["shape"]) > 0:
                begin, end = entry["data_offsets"]
                values = torch.frombuffer(bytearray(content[start:][begin:end]), dtype=_TYPES[entry["dtype"]])
                tensors[name] = values.view(entry["shape"]).float()
    except (ValueError, KeyError, TypeError, RuntimeError) as error:
        raise ValueError(f"the file is damaged or cut off: {error}") from error
    return tensors, metadata


def write_safetensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    """The tensors are float32, and on the CPU."""
    header: dict[str, object] = {"__metadata__": metadata}
    offset = 0
    for name, tensor in tensors.items():
        end = offset + tensor.numel() * tensor.element_size()
        header[name] = {"dtype": "F32", "shape": list(tensor.shape), "data_offsets": [offset, end]}
        offset = end
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % _LENGTH_BYTES)  # Keeps the values aligned.
    values = (tensor.numpy().tobytes() for tensor in tensors.values())
    write_whole(path, [len(text).to_bytes(_LENGTH_BYTES, "little"), text, *values])
