"""Made the files beside it: one encoder, saved in the ways that people save theirs."""

from pathlib import Path

import torch
from torch import nn


def make_encoder() -> nn.Module:
    """A cnn of depth 1, whose values every floating-point type holds exactly."""
    layers = [nn.Conv2d(2, 32, 3), nn.BatchNorm2d(32), nn.ReLU(), nn.Conv2d(32, 1, 3), nn.BatchNorm2d(1)]
    encoder = nn.ModuleDict({"model": nn.Sequential(*layers)})
    for tensor in encoder.state_dict().values():
        tensor.copy_((torch.arange(tensor.numel()) % 17 / 16).reshape(tensor.shape))
    return encoder


def weights(prefix: str, dtype: torch.dtype) -> dict[str, torch.Tensor]:
    return make_encoder().to(dtype).state_dict(prefix=prefix)


folder = Path(__file__).parent
extras = {"epoch": 3, "seen": torch.ones(2, dtype=torch.bool), "losses": [torch.ones(1)]}
torch.save({"runs": [{"net": weights("module._orig_mod.", torch.float16)}], **extras}, folder / "nested.pt")
torch.save(nn.ModuleDict({"encoder": make_encoder().to(torch.bfloat16)}), folder / "module.pt")
older = {**extras, "model_state_dict": weights("", torch.float64)}
torch.save(older, folder / "older.pt", _use_new_zipfile_serialization=False)
