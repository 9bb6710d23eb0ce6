"""The program's encoders as modules, under the names that their tensors have in a model file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal, NamedTuple, get_args

import torch
from torch import Tensor, nn
from torch.nn import functional

from astarscope._choices import Moves

Kind = Literal["cnn", "cnn-down", "unet", "vgg-unet", "tiles", "guide"]
Input = Literal["m", "m+", "rgb", "rgb+"]

CNN_WIDTHS = (32, 64, 128, 256)
_GREY = (0.299, 0.587, 0.114)


@dataclass(frozen=True)
class Architecture:
    """What a model file states about its network."""

    kind: Kind
    input: Input = "m+"
    widths: tuple[int, ...] = ()
    """The channels of its levels. Empty for the kind's usual ones."""
    tile: int = 1
    """The pixels across a cell."""
    has_const: bool = False
    is_exact: bool = False
    """Its costs are for a search with a g-ratio of 1."""
    moves: Moves | None = None
    """Those that a guide is for."""

    @property
    def channels(self) -> int:
        return len(self.input)


class GuideOutput(NamedTuple):
    """What a guide's network says of each block of 4x4 cells."""

    edges: Tensor
    """4 channels, for the edges to the east, south-west, south and south-east."""
    ramps: Tensor
    """144 channels: from each of the 16 cells to each of the 3x3 blocks around. The cell varies fastest."""


class Encoder(nn.Module):
    """One of the program's networks. Like a published encoder, it takes B x C x H x W and gives the costs."""

    usual_widths: tuple[int, ...] = ()

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = replace(architecture, widths=architecture.widths or self.usual_widths)
        self.const = nn.Parameter(torch.ones(1)) if architecture.has_const else None
        self.training_record = {"astarscope.split": "by-content"}
        """What its file says of its training: the moves, the g-ratio and the maps. Saving passes that on."""

    @property
    def g_ratio(self) -> float:
        """Of the search that the program gives this model unless it is told another."""
        return float(self.training_record.get("astarscope.g_ratio", 1 if self.architecture.is_exact else 0.5))

    def forward(self, inputs: Tensor) -> Any:
        self._check(inputs)
        costs = self._logits(inputs).sigmoid()
        return costs if self.const is None else costs * self.const

    def encode(self, maps: Tensor, starts: Tensor, goals: Tensor) -> Any:
        """From maps, or pictures from 0 to 1, and the one-hot ends on their grid."""
        wanted, tile = self.architecture.input, self.architecture.tile
        if maps.shape[-2:] != (starts.shape[-2] * tile, starts.shape[-1] * tile):
            raise ValueError(
                f"this model takes {tile} pixels across a cell, so a picture of {_size(maps)} does not fit "
                f"a grid of {_size(starts)}"
            )
        if wanted.startswith("m") and tile > 1 and maps.shape[1] == len(_GREY):
            maps = (maps * maps.new_tensor(_GREY).view(-1, 1, 1)).sum(dim=1, keepdim=True)
        if wanted.endswith("+"):
            maps = torch.cat([maps, functional.interpolate((starts + goals).to(maps), scale_factor=tile)], 1)
        return self(maps)

    def extra_repr(self) -> str:
        return repr(self.architecture)

    def _check(self, inputs: Tensor) -> None:
        architecture = self.architecture
        if inputs.ndim != 4 or inputs.shape[1] != architecture.channels:
            raise ValueError(
                f"the input of this {architecture.kind} model is {architecture.input}, so it takes the shape "
                f"(B, {architecture.channels}, H, W), not {tuple(inputs.shape)}"
            )
        if any(side % architecture.tile for side in inputs.shape[-2:]):
            raise ValueError(
                f"a picture of {_size(inputs)} does not divide into tiles {architecture.tile} pixels wide"
            )

    def _logits(self, inputs: Tensor) -> Tensor:
        raise NotImplementedError

    @property
    def _tile_channels(self) -> int:
        return self.architecture.channels * self.architecture.tile**2

    def _tiles(self, inputs: Tensor) -> Tensor:
        return _stack_blocks(inputs, self.architecture.tile)


class _Cnn(Encoder):
    usual_widths = CNN_WIDTHS

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        layers = _normalised_layers([self._tile_channels, *self.architecture.widths, 1])
        self.model = nn.Sequential(*layers[:-1])

    def _logits(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.model(self._tiles(inputs))
        return logits


class _CnnDown(Encoder):
    def __init__(self, architecture: Architecture) -> None:
        widths = architecture.widths or CNN_WIDTHS[: architecture.tile.bit_length() - 1]
        if not widths or architecture.tile != 2 ** len(widths):
            raise ValueError(
                "a cnn-down halves its picture at each of its 1 to 4 levels, and so cannot have "
                f"{architecture.tile} pixels across a cell with the widths {widths}"
            )
        super().__init__(replace(architecture, widths=widths))
        layers: list[nn.Module] = []
        for channels in pairwise([architecture.channels, *widths, 1]):
            layers += [*_normalised_layers(channels), nn.MaxPool2d(2)]
        self.model = nn.Sequential(*layers[:-2])

    def _logits(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.model(inputs)
        return logits


class _GroupNormPair(nn.Module):
    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.conv0, self.norm0 = nn.Conv2d(channels, width, 3, padding=1, bias=False), nn.GroupNorm(4, width)
        self.conv1, self.norm1 = nn.Conv2d(width, width, 3, padding=1, bias=False), nn.GroupNorm(4, width)

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.norm1(self.conv1(functional.relu(self.norm0(self.conv0(x))))))


class _Unet(Encoder):
    usual_widths = (8, 12, 16, 32, 48, 64)

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        widths = self.architecture.widths
        self.down = nn.ModuleList(_GroupNormPair(*pair) for pair in pairwise([self._tile_channels, *widths]))
        self.up = nn.ModuleList(_GroupNormPair(below + width, width) for width, below in pairwise(widths))
        self.head = nn.Conv2d(widths[0], 1, 3, padding=1)

    def _logits(self, inputs: Tensor) -> Tensor:
        skips = [self.down[0](self._tiles(inputs))]
        for pair in list(self.down)[1:]:
            skips.append(pair(functional.avg_pool2d(_padded(skips[-1], 2), 2)))
        x = skips.pop()
        for pair, skip in zip(reversed(list(self.up)), reversed(skips), strict=True):
            x = pair(torch.cat([_enlarged(x, skip), skip], dim=1))
        logits: Tensor = self.head(x)
        return logits


class _VggUnet(Encoder):
    usual_widths = (64, 128, 256, 512, 512)

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        widths = self.architecture.widths
        if len(widths) != len(self.usual_widths):
            raise ValueError(f"a vgg-unet has five levels, not the widths {widths}")
        features: list[nn.Module] = []
        channels = self._tile_channels
        for width, layers in zip(widths, (2, 2, 3, 3, 3), strict=True):
            features += [*_normalised_layers([channels] + [width] * layers), nn.MaxPool2d(2, ceil_mode=True)]
            channels = width
        center = nn.Sequential(self._block(channels, channels), self._block(channels, channels))
        blocks = nn.ModuleList()
        for level in (3, 2, 1, 0):
            joined, channels = channels + (widths[level] if level > 0 else 0), widths[level] // 2
            pair = {"conv1": self._block(joined, channels), "conv2": self._block(channels, channels)}
            blocks.append(nn.ModuleDict(pair))
        self.model: Any = nn.ModuleDict(
            {
                "encoder": nn.ModuleDict({"features": nn.Sequential(*features[:-1])}),
                "decoder": nn.ModuleDict({"center": center, "blocks": blocks}),
                "segmentation_head": nn.Sequential(nn.Conv2d(channels, 1, 3, padding=1)),
            }
        )

    @staticmethod
    def _block(channels: int, width: int) -> nn.Module:
        return nn.Sequential(*_normalised_layers([channels, width], bias=False))

    def _logits(self, inputs: Tensor) -> Tensor:
        x, skips = self._tiles(inputs), []
        for layer in self.model.encoder.features:
            if isinstance(layer, nn.MaxPool2d):
                skips.append(x)
            x = layer(x)
        x = self.model.decoder.center(x)
        for block in self.model.decoder.blocks:
            skip = skips.pop()
            x = _enlarged(x, skip)
            x = block.conv2(block.conv1(torch.cat([x, skip], dim=1) if skips else x))
        logits: Tensor = self.model.segmentation_head(x)
        return logits


class _Tiles(Encoder):
    usual_widths = (32, 32)

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        widths = [self._tile_channels, *self.architecture.widths]
        self.layers = nn.ModuleList(nn.Conv2d(*pair, 1, bias=False) for pair in pairwise(widths))
        self.norms = nn.ModuleList(map(nn.BatchNorm2d, widths[1:]))
        self.head = nn.Conv2d(widths[-1], 1, 1)

    def _logits(self, inputs: Tensor) -> Tensor:
        x = self._tiles(inputs)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            x = functional.relu(norm(layer(x)))
        logits: Tensor = self.head(x)
        return logits


class _Guide(Encoder):
    usual_widths = (32, 32, 32, 64)
    _SIDE = 4

    def __init__(self, architecture: Architecture) -> None:
        if architecture.input != "m" or architecture.tile > 1 or architecture.has_const:
            raise ValueError(
                "a guide sees only a map's walls, so its input is m, and it has no tile or const"
            )
        super().__init__(replace(architecture, moves=architecture.moves or "moore"))
        *widths, hidden = self.architecture.widths
        if len(set(widths)) != 1:
            raise ValueError("a guide has at least two widths, and all but the last are equal")
        cells = self._SIDE**2
        self.blocks = nn.ModuleList(nn.Conv2d(*pair, 3, padding=1) for pair in pairwise([cells, *widths]))
        self.hidden = nn.Conv2d(widths[-1], hidden, 1)
        self.edges, self.ramps = nn.Conv2d(hidden, 4, 1), nn.Conv2d(hidden, 9 * cells, 1)
        for parameter in (*self.edges.parameters(), *self.ramps.parameters()):
            nn.init.zeros_(parameter)

    def forward(self, inputs: Tensor) -> GuideOutput:
        self._check(inputs)
        first, *residual = self.blocks
        x = functional.relu(first(_stack_blocks(inputs, self._SIDE)))
        for layer in residual:
            x = x + functional.relu(layer(x))
        hidden = functional.relu(self.hidden(x))
        return GuideOutput(self.edges(hidden), self.ramps(hidden))


_CLASSES: dict[Kind, type[Encoder]] = {
    "cnn": _Cnn,
    "cnn-down": _CnnDown,
    "unet": _Unet,
    "vgg-unet": _VggUnet,
    "tiles": _Tiles,
    "guide": _Guide,
}


def build_encoder(architecture: Architecture) -> Encoder:
    for name, known in (("kind", Kind), ("input", Input)):
        if (given := getattr(architecture, name)) not in get_args(known):
            raise ValueError(f"{name} must be one of {', '.join(get_args(known))}, not {given!r}")
    if architecture.moves not in (None, *get_args(Moves)):
        raise ValueError(f"moves must be one of {', '.join(get_args(Moves))}, not {architecture.moves!r}")
    if not 1 <= architecture.tile <= 64:
        raise ValueError(f"an encoder takes 1 to 64 pixels across a cell, not {architecture.tile}")
    if len(architecture.widths) > 32 or not all(1 <= width <= 4096 for width in architecture.widths):
        raise ValueError("an encoder has at most 32 levels, of 1 to 4096 channels")
    return _CLASSES[architecture.kind](architecture)


def new_encoder(
    kind: Kind,
    input: Input | None = None,
    *,
    widths: Sequence[int] = (),
    tile: int = 1,
    const: float | None = None,
    exact: bool = False,
    moves: Moves | None = None,
) -> Encoder:
    """An untrained encoder that `save_encoder` can write for the program.

    Args:
        input: `m+` by default, and `m` for a guide.
        widths: The channels of its levels, if not the program's.
        tile: The pixels across a cell.
        const: Where a learned factor of the costs starts.
        exact: The costs are for searches with a g-ratio of 1, as those trained through `BlackBoxPath` are.
        moves: Those that a guide is for.
    """
    input = input or ("m" if kind == "guide" else "m+")
    moves = moves if kind == "guide" else None
    encoder = build_encoder(Architecture(kind, input, tuple(widths), tile, const is not None, exact, moves))
    if encoder.const is not None and const is not None:
        nn.init.constant_(encoder.const, const)
    return encoder


def _normalised_layers(channels: Sequence[int], bias: bool = True) -> list[nn.Module]:
    layers: list[nn.Module] = []
    for before, after in pairwise(channels):
        layers += [nn.Conv2d(before, after, 3, padding=1, bias=bias), nn.BatchNorm2d(after), nn.ReLU()]
    return layers


def _padded(x: Tensor, multiple: int) -> Tensor:
    right, below = -x.shape[-1] % multiple, -x.shape[-2] % multiple
    return functional.pad(x, (0, right, 0, below)) if right or below else x


def _stack_blocks(x: Tensor, side: int) -> Tensor:
    """Makes one pixel of each block. Unlike in `pixel_unshuffle`, the channel varies fastest."""
    if side == 1:
        return x
    by_channel: Tensor = functional.pixel_unshuffle(_padded(x, side), side).unflatten(1, (-1, side**2))
    return by_channel.transpose(1, 2).flatten(1, 2)


def _enlarged(x: Tensor, like: Tensor) -> Tensor:
    doubled: Tensor = functional.interpolate(x, scale_factor=2)
    return doubled[..., : like.shape[-2], : like.shape[-1]]


def _size(maps: Tensor) -> str:
    return f"{maps.shape[-1]}x{maps.shape[-2]}"
