"""Shortest paths as layers. They run on the host, and keep only their inputs for the backward pass."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.autograd.function import once_differentiable

from astarscope import _engine
from astarscope._choices import Moves
from astarscope.torch._problems import check_maps, marked_cells, passable_cells

_BLOCK_SIDE = 4
_EDGES = 4
_RAMPS = 9 * _BLOCK_SIDE**2


def shortest_distances(lengths: Tensor, seeds: Tensor) -> Tensor:
    """Each node's distance in an undirected grid graph, differentiable by both arguments.

    Args:
        lengths: B x 4 x H x W, of each node's edges to the east, south-west, south and south-east.
            Infinity leaves an edge out.
        seeds: B x 1 x H x W. The price at which a path may begin at a node, such as 0 at the goal and
            infinity elsewhere.

    Returns:
        B x 1 x H x W in float32. A node that no path reaches has infinity, and passes on no gradient.
    """
    check_maps("seeds", seeds)
    _check_shape("lengths", lengths, (len(seeds), _EDGES, *seeds.shape[2:]))
    for name, values in {"lengths": lengths, "seeds": seeds}.items():
        if not (values >= 0).all():
            place = (~(values >= 0)).nonzero()[0].tolist()
            raise ValueError(f"{name}{place} is {values[tuple(place)].item()}; it must be at least 0")
    distances: Tensor = _Distances.apply(lengths, seeds)
    return distances


def guide_heuristic(
    edges: Tensor, ramps: Tensor, goal_maps: Tensor, obstacles_maps: Tensor, moves: Moves = "moore"
) -> Tensor:
    """A guide's estimate of each cell's distance to the goal, differentiable by its network's outputs.

    Args:
        edges: B x 4 x ceil(H / 4) x ceil(W / 4). What to add to the straight lengths of each block's edges.
        ramps: Likewise with 144 channels, for the ways from a block's cells to the nine blocks around.
        goal_maps: One-hot, B x 1 x H x W.
        obstacles_maps: 0 is a wall.

    Returns:
        B x 1 x H x W in float32, with infinity in walls and where there is no path.
    """
    check_maps("obstacles_maps", obstacles_maps)
    _check_shape("goal_maps", goal_maps, obstacles_maps.shape)
    blocks = [math.ceil(side / _BLOCK_SIDE) for side in obstacles_maps.shape[2:]]
    _check_shape("edges", edges, (len(goal_maps), _EDGES, *blocks))
    _check_shape("ramps", ramps, (len(goal_maps), _RAMPS, *blocks))
    passable = passable_cells(obstacles_maps, torch.device("cpu"))
    goals = marked_cells("goal_maps", goal_maps)
    estimates: Tensor = _Estimates.apply(edges, ramps, passable, goals, str(moves))
    return estimates


class _Distances(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, lengths: Tensor, seeds: Tensor) -> Tensor:
        ctx.save_for_backward(lengths, seeds)
        distances = _zeros_for(seeds)
        for arrays in zip(_images(lengths), _images(seeds), distances, strict=True):
            _engine.grid_distances(*arrays)
        return _tensor(distances, lengths.device)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_distances: Tensor) -> tuple[Tensor, Tensor]:
        lengths, seeds = ctx.saved_tensors
        by_lengths, by_nodes = _zeros_for(lengths), _images(by_distances).copy()
        for arrays in zip(_images(lengths), _images(seeds), by_lengths, by_nodes, strict=True):
            _engine.grid_gradient(*arrays)
        return _tensor(by_lengths, lengths.device), _tensor(by_nodes, seeds.device)


class _Estimates(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, edges: Tensor, ramps: Tensor, passable: Tensor, goals: list[tuple[int, int]], moves: str
    ) -> Tensor:
        ctx.save_for_backward(edges, ramps, passable)
        ctx.goals, ctx.moves = goals, moves
        estimates = _zeros_for(passable.unsqueeze(1))
        for guided, values in zip(_guided(edges, ramps, passable, goals, moves), estimates, strict=True):
            guided.estimate(values)
        return _tensor(estimates, edges.device)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_estimates: Tensor) -> tuple[Tensor, Tensor, None, None, None]:
        edges, ramps, passable = ctx.saved_tensors
        by_edges, by_ramps = _zeros_for(edges), _zeros_for(ramps)
        maps = _guided(edges, ramps, passable, ctx.goals, ctx.moves)
        for guided, *arrays in zip(maps, _images(by_estimates), by_edges, by_ramps, strict=True):
            guided.add_gradient(*arrays)
        return _tensor(by_edges, edges.device), _tensor(by_ramps, ramps.device), None, None, None


def _guided(
    edges: Tensor, ramps: Tensor, passable: Tensor, goals: list[tuple[int, int]], moves: str
) -> Iterator[_engine.GuidedGoal]:
    for each in zip(_images(edges), _images(ramps), passable.unsqueeze(3).numpy(), goals, strict=True):
        yield _engine.GuidedGoal(*each, moves)


def _images(maps: Tensor) -> NDArray[np.float32]:
    return maps.detach().to("cpu", torch.float32).permute(0, 2, 3, 1).contiguous().numpy()


def _zeros_for(maps: Tensor) -> NDArray[np.float32]:
    count, channels, height, width = maps.shape
    return np.zeros((count, height, width, channels), np.float32)


def _tensor(images: NDArray[np.float32], device: torch.device) -> Tensor:
    return torch.from_numpy(images.transpose(0, 3, 1, 2)).to(device)


def _check_shape(name: str, values: Tensor, shape: tuple[int, ...]) -> None:
    if not isinstance(values, Tensor):
        raise TypeError(f"{name} must be a tensor, not {type(values).__name__}")
    if values.shape != shape:
        raise ValueError(f"{name} must have the shape {tuple(shape)}, not {tuple(values.shape)}")
