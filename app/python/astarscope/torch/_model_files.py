"""Reads and writes the program's model files."""

import os
import re
from itertools import count, takewhile
from pathlib import Path
from typing import Any, get_args

import safetensors.torch
import torch
from torch import Tensor, nn

from astarscope._whole_file import write_whole
from astarscope.torch._encoders import Architecture, Encoder, Input, Kind, build_encoder

_KEY = "astarscope.architecture"
_STATEMENT = re.compile(
    r"(?P<kind>\S+) inputs=(?P<inputs>[1-4]) widths=(?P<widths>\d+(,\d+)*)"
    r"( moves=(?P<moves>\w+))?( tile=(?P<tile>\d+))?(?P<exact> exact)?(?P<const> const)?"
)


def load_encoder(path: str | os.PathLike[str]) -> Encoder:
    """The model in a safetensors file or checkpoint of the program: on the CPU, and in evaluation mode."""
    try:
        tensors, metadata = _read(Path(path))
        if metadata.get("content") == "astarscope-checkpoint":
            prefix = "encoder."
            tensors = {
                name.removeprefix(prefix): tensors[name] for name in tensors if name.startswith(prefix)
            }
        architecture = _parse(metadata[_KEY]) if _KEY in metadata else _recognise(tensors)
        encoder = _without_weights(architecture)
        _check_tensors(tensors, encoder)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    counters = {name: torch.tensor(0) for name in encoder.state_dict() if name not in tensors}
    encoder.float().to_empty(device="cpu").load_state_dict(tensors | counters)
    encoder.training_record = _training_record(metadata, encoder.training_record)
    return encoder.eval()


def save_encoder(encoder: nn.Module, path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Writes a module from `load_encoder` or `new_encoder`, or a published encoder, for the program.

    Without `force`, it replaces only a model file of AstarScope, and never a training's checkpoint.
    """
    path = Path(path)
    while isinstance(inner := getattr(encoder, "_orig_mod", getattr(encoder, "module", None)), nn.Module):
        encoder = inner  # `torch.compile` and the parallel wrappers add to every name.
    tensors = {name: tensor.detach().to("cpu", torch.float32) for name, tensor in _floats_of(encoder).items()}
    architecture = encoder.architecture if isinstance(encoder, Encoder) else _recognise(tensors)
    expected = _without_weights(architecture)
    _check_tensors(tensors, expected)
    if not force and path.is_file() and path.stat().st_size > 0 and not _holds_model(path):
        raise FileExistsError(
            f"{path} holds something other than a model, and will not be replaced without force=True"
        )
    record = (encoder if isinstance(encoder, Encoder) else expected).training_record
    metadata = {"format": "pt", _KEY: _describe(expected.architecture), **record}
    copies = {name: tensor.clone(memory_format=torch.contiguous_format) for name, tensor in tensors.items()}
    write_whole(path, [safetensors.torch.save(copies, metadata)])


def _without_weights(architecture: Architecture) -> Encoder:
    """Uses up no random numbers. From PyTorch 2.0 on, it also takes no memory for a false statement."""
    meta = torch.device("meta")
    with meta if hasattr(meta, "__enter__") else torch.random.fork_rng(devices=[]):
        return build_encoder(architecture)


def _read(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """Its floating-point tensors, as float32, and its metadata."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            names, metadata = file.keys(), file.metadata()
            tensors = {name: file.get_tensor(name) for name in names}
    except safetensors.SafetensorError as error:
        raise ValueError(
            f"this is not a safetensors file, or it is damaged or cut off ({error}). For a PyTorch "
            "checkpoint, make the module with new_encoder, and call its load_state_dict"
        ) from error
    # The tensors map the file, which may be replaced while they are in use.
    floats = {name: t.to(torch.float32, copy=True) for name, t in tensors.items() if t.is_floating_point()}
    return floats, metadata or {}


def _holds_model(path: Path) -> bool:
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
    except safetensors.SafetensorError:
        return False
    return _KEY in metadata and "content" not in metadata


def _training_record(metadata: dict[str, str], usual: dict[str, str]) -> dict[str, str]:
    record = {key: value for key, value in metadata.items() if key.startswith("astarscope.") and key != _KEY}
    is_ours = _KEY in metadata or "content" in metadata or metadata == {"format": "pt"}
    if record or not is_ours:
        return record or usual
    # It is from before release 0.3, when only a checkpoint stated its rules.
    rules = {"astarscope.moves": "setting.moves", "astarscope.g_ratio": "setting.g-ratio"}
    return {key: metadata[old] for key, old in rules.items() if old in metadata}


def _floats_of(module: nn.Module) -> dict[str, Tensor]:
    return {name: tensor for name, tensor in module.state_dict().items() if tensor.is_floating_point()}


def _check_tensors(tensors: dict[str, Tensor], encoder: Encoder) -> None:
    kind, expected = encoder.architecture.kind, _floats_of(encoder)
    for name, wanted in expected.items():
        if name not in tensors:
            raise ValueError(f"the {kind} encoder's tensor {name} is missing")
        if (shape := tuple(tensors[name].shape)) != wanted.shape:
            raise ValueError(f"{name} is {shape}, but the {kind} encoder needs {tuple(wanted.shape)}")
        if not tensors[name].isfinite().all():
            raise ValueError(f"{name} holds a value that is NaN or infinite")
    if unused := tensors.keys() - expected.keys():
        raise ValueError(f"the {kind} encoder has no use for the tensor {min(unused)}")


def _describe(architecture: Architecture) -> str:
    words = (
        architecture.kind,
        f"inputs={architecture.channels}",
        f"widths={','.join(map(str, architecture.widths))}",
        f"moves={architecture.moves}" if architecture.moves else "",
        f"tile={architecture.tile}" if architecture.tile > 1 else "",
        "exact" if architecture.is_exact else "",
        "const" if architecture.has_const else "",
    )
    return " ".join(filter(None, words))


def _parse(statement: str) -> Architecture:
    found: Any = _STATEMENT.fullmatch(str(statement))
    if not found or found["kind"] not in get_args(Kind):
        raise ValueError(f"its architecture, {str(statement)[:80]!r}, is damaged or from a newer AstarScope")
    return Architecture(
        found["kind"],
        get_args(Input)[int(found["inputs"]) - 1],
        tuple(map(int, found["widths"].split(","))),
        int(found["tile"] or 1),
        bool(found["const"]),
        bool(found["exact"]),
        found["moves"],
    )


def _recognise(tensors: dict[str, Tensor]) -> Architecture:
    """The published encoders, and the files of release 0.1, state no architecture."""

    def convolutions(pattern: str, step: int = 1) -> list[Tensor]:
        names = (pattern.format(index) + ".weight" for index in count(0, step))
        return [tensors[name] for name in takewhile(lambda n: n in tensors and tensors[n].ndim == 4, names)]

    def suggested(kind: Kind, first: Tensor, levels: list[Tensor], tile: int = 1) -> Architecture:
        input = get_args(Input)[min(first.shape[1], 4) - 1]
        return Architecture(kind, input, tuple(map(len, levels)), tile, "const" in tensors)

    if len(layers := convolutions("model.{}", 3)) > 1:
        return suggested("cnn", layers[0], layers[:-1])
    if len(layers := convolutions("model.{}", 4)) > 1:
        return suggested("cnn-down", layers[0], layers[:-1], 2 ** (len(layers) - 1))
    if layers := convolutions("down.{}.conv0"):
        return suggested("unet", layers[0], layers)
    if layers := convolutions("model.encoder.features.{}"):
        return suggested("vgg-unet", layers[0], [])
    raise ValueError(
        "its tensors are not those of a cnn, cnn-down, unet or vgg-unet encoder; "
        "any other network can be scored in Python, by `evaluate`"
    )
