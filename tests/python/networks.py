"""The encoders in PyTorch, over state dicts, up to their sigmoid."""

import torch
from torch import Tensor
from torch.nn import functional

Arrays = dict[str, Tensor]


def convolved(x: Tensor, arrays: Arrays, name: str) -> Tensor:
    return functional.conv2d(x, arrays[f"{name}.weight"], arrays.get(f"{name}.bias"), padding=1)


def cnn(x: Tensor, arrays: Arrays) -> Tensor:
    for layer in range(sum(name.endswith("running_mean") for name in arrays)):
        x = convolved(x.relu_() if layer > 0 else x, arrays, f"model.{3 * layer}")
        norm = (
            arrays[f"model.{3 * layer + 1}.{part}"]
            for part in ("running_mean", "running_var", "weight", "bias")
        )
        x = functional.batch_norm(x, *norm, training=True)
    return x


def unet(x: Tensor, arrays: Arrays) -> Tensor:
    def pair(x: Tensor, name: str) -> Tensor:
        for half in range(2):
            norm = (arrays[f"{name}.norm{half}.{part}"] for part in ("weight", "bias"))
            x = functional.group_norm(convolved(x, arrays, f"{name}.conv{half}"), 4, *norm).relu_()
        return x

    skips = [pair(x, "down.0")]
    while f"down.{len(skips)}.conv0.weight" in arrays:
        pooled = functional.avg_pool2d(skips[-1], 2, ceil_mode=True, divisor_override=4)
        skips.append(pair(pooled, f"down.{len(skips)}"))
    x = skips.pop()
    while skips:
        skip = skips.pop()
        enlarged = functional.interpolate(x, scale_factor=2)[..., : skip.shape[2], : skip.shape[3]]
        x = pair(torch.cat([enlarged, skip], dim=1), f"up.{len(skips)}")
    return convolved(x, arrays, "head")
