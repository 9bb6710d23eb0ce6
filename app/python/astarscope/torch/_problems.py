"""Checks the published module's arguments, and puts them in the engine's form."""

import functools
import warnings
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from astarscope import _engine
from astarscope.torch._oom import is_out_of_memory

_COMPUTABLE = (
    *(torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64),
)
"""Of its other types, PyTorch can do little but convert some."""


class Problems(NamedTuple):
    """The tensors are B x H x W and contiguous, on a device that the engine can use."""

    cost: Tensor
    """float32, and still joined to the graph of the caller's costs."""
    passable: Tensor
    starts: list[tuple[int, int]]
    goals: list[tuple[int, int]]
    heuristic: Tensor | None = None
    """Like `cost`."""

    @property
    def requires_grad(self) -> bool:
        return self.cost.requires_grad or (self.heuristic is not None and self.heuristic.requires_grad)

    def to(self, device: torch.device) -> "Problems":
        return self._with_maps(lambda maps: maps.to(device))

    def one_on_host(self, index: int) -> "Problems":
        """A copy of one map, which keeps neither the batch nor the graph alive."""
        one = slice(index, index + 1)
        copy = self._with_maps(lambda maps: maps.detach()[one].to("cpu", copy=True))
        return copy._replace(starts=self.starts[one], goals=self.goals[one])

    def _with_maps(self, change: Callable[[Tensor], Tensor]) -> "Problems":
        heuristic = None if self.heuristic is None else change(self.heuristic)
        return self._replace(cost=change(self.cost), passable=change(self.passable), heuristic=heuristic)


def read_problems(
    cost: Tensor, start: Tensor, goal: Tensor, obstacles: Tensor, heuristic: Tensor | None = None
) -> Problems:
    arguments = {"cost_maps": cost, "start_maps": start, "goal_maps": goal, "obstacles_maps": obstacles}
    if heuristic is not None:
        arguments["heuristic_maps"] = heuristic
    for name, maps in arguments.items():
        check_maps(name, maps)
        if maps.shape != cost.shape:
            raise ValueError(
                f"{name} has the shape {tuple(maps.shape)}, but cost_maps has {tuple(cost.shape)}"
            )
        if maps.device != cost.device:
            raise ValueError(f"{name} is on {maps.device}, but cost_maps is on {cost.device}")

    cost, start, goal, obstacles, *given = (_computable(name, maps) for name, maps in arguments.items())
    # Otherwise the engine would switch back to GPU 0 afterwards, which creates a context there.
    with torch.cuda.device_of(cost):
        device = search_device(cost.device)
    return Problems(
        cost.squeeze(1).to(device, torch.float32).contiguous(),
        passable_cells(obstacles, device),
        marked_cells("start_maps", start),
        marked_cells("goal_maps", goal),
        *(maps.squeeze(1).to(device, torch.float32).contiguous() for maps in given),
    )


def passable_cells(obstacles: Tensor, device: torch.device) -> Tensor:
    # The sum shows any value that is not finite, and makes no temporary of the batch's size.
    if obstacles.is_floating_point() and not obstacles.detach().sum().isfinite():
        if obstacles.isnan().any():
            index, _, y, x = obstacles.isnan().nonzero()[0].tolist()
            raise ValueError(f"obstacles_maps[{index}] is NaN at x={x}, y={y}; 0 is a wall, and 1 is free")
        obstacles = obstacles.masked_fill(obstacles.isinf(), 0)
    return obstacles.squeeze(1).to(device, torch.bool).contiguous().view(torch.uint8)


@functools.cache
def search_device(device: torch.device) -> torch.device:
    """The device itself if the engine can use it. Otherwise the CPU, with one warning that says why."""
    if device.type == "meta":
        raise ValueError("the maps are on the meta device, and so hold no values to search")
    if device.type == "cpu":
        return device
    is_cuda = device.type == "cuda" and torch.version.hip is None
    problem = _engine.gpu_problem(device.index) if is_cuda else "it is not an NVIDIA GPU."
    if problem is None:
        return device
    warnings.warn(f"Maps on {device} are copied to the CPU for the search: {problem}", stacklevel=1)
    return torch.device("cpu")


def check_maps(name: str, maps: object) -> None:
    if not isinstance(maps, Tensor):
        raise TypeError(f"{name} must be a tensor, not {type(maps).__name__}")
    if maps.is_complex() or maps.layout != torch.strided:
        raise TypeError(f"{name} must be a dense tensor of real numbers, not {maps.layout} {maps.dtype}")
    if maps.ndim != 4 or maps.shape[1] != 1 or maps.numel() == 0:
        raise ValueError(f"{name} must have the shape (B, 1, H, W), none of them 0, not {tuple(maps.shape)}")


def _computable(name: str, maps: Tensor) -> Tensor:
    if maps.dtype in _COMPUTABLE:
        return maps
    try:
        return maps.dequantize() if maps.is_quantized else maps.float()
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise
        raise TypeError(f"{name} is of type {maps.dtype}, which PyTorch cannot turn into numbers") from error


def marked_cells(name: str, one_hot: Tensor) -> list[tuple[int, int]]:
    # Reductions make no temporary of the batch's size, as a comparison would.
    cells = one_hot.detach().flatten(1)
    highest, index = cells.max(dim=1)
    is_one_hot = (highest == 1) & (cells.amin(dim=1) >= 0) & (cells.sum(dim=1) == 1)
    indices: list[int] = torch.where(is_one_hot, index, -1).tolist()
    if -1 in indices:
        bad = indices.index(-1)
        raise ValueError(
            f"{name}[{bad}] must be one-hot, with a single 1 and 0 elsewhere, but its highest value is "
            f"{highest[bad].item()} and {int(cells[bad].count_nonzero())} of its cells are not 0"
        )
    width = one_hot.shape[-1]
    return [(cell % width, cell // width) for cell in indices]
