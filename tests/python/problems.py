"""Problems and a small planner, for the tests and the benchmark."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import nn

from astarscope.torch import DifferentiableAstar

ROOT = Path(__file__).resolve().parents[2]

FULL = "CUDA out of memory."  # PyTorch 1.12 has no type for an OOM, only these words.


class Batch(NamedTuple):
    """The arguments of DifferentiableAstar."""

    cost: torch.Tensor
    start: torch.Tensor
    goal: torch.Tensor
    passable: torch.Tensor


def one_hot(points, height, width):
    maps = torch.zeros(len(points), 1, height, width)
    for index, (x, y) in enumerate(points):
        maps[index, 0, y, x] = 1
    return maps


def scattered(maps=3, height=12, width=16, *, seed=0, walls=0.25):
    """Random walls, ends and costs. Every cost is exact in the 16-bit types."""
    random = torch.Generator().manual_seed(seed)
    shape = (maps, 1, height, width)
    start, goal = (
        one_hot([divmod(int(cell), height) for cell in cells], height, width)
        for cells in torch.randint(height * width, (2, maps), generator=random)
    )
    passable = ((torch.rand(shape, generator=random) >= walls) + start + goal).clamp(max=1)
    return Batch(torch.randint(1, 129, shape, generator=random) / 128, start, goal, passable)


def rooms(maps, height, width, *, seed=0, side=20):
    """Square rooms with a door in each wall, from one corner to the opposite one."""
    random = torch.Generator().manual_seed(seed)
    passable = torch.ones(maps, 1, height, width)
    passable[..., side::side, :] = passable[..., side::side] = 0
    each = torch.arange(maps)
    for top in range(0, height, side):
        for left in range(0, width, side):
            down, across = torch.randint(1, side, (2, maps), generator=random)
            passable[each, 0, top + down, left] = passable[each, 0, top, left + across] = 1
    start, goal = (one_hot([end] * maps, height, width) for end in ((0, 0), (width - 1, height - 1)))
    return Batch(torch.rand(passable.shape, generator=random).add_(1), start, goal, passable)


def from_text(*rows):
    """One map with unit costs: '#' is a wall, and 'S' and 'G' are the ends."""

    def where(letters):
        return torch.tensor([[[[float(cell in letters) for cell in row] for row in rows]]])

    return Batch(where("#.SG"), where("S"), where("G"), where(".SG"))


def solve(batch, astar=None, upstream=None):
    """The module's output, and the costs' gradient for an upstream gradient that is seeded by default."""
    cost = batch.cost.detach().requires_grad_()
    output = (astar or DifferentiableAstar())(cost, *batch[1:])
    upstream = seeded_upstream(batch) if upstream is None else upstream
    (gradient,) = torch.autograd.grad(output.histories, cost, upstream.to(output.histories.dtype))
    return output, gradient


def seeded_upstream(batch):
    return torch.randn(batch.cost.shape, generator=torch.Generator().manual_seed(7))


def relative_error(actual, expected):
    return float((actual.double() - expected.double()).norm() / expected.double().norm())


class Planner(nn.Module):
    """An encoder and a search. Called with a Batch's maps, it gives the loss against plain A*'s paths."""

    def __init__(self, *hidden_layers):
        super().__init__()
        torch.manual_seed(0)
        self.encoder = nn.Sequential(
            nn.Conv2d(2, 4, 3, padding=1),
            *hidden_layers,
            nn.Tanh(),
            nn.Conv2d(4, 1, 3, padding=1),
            nn.Sigmoid(),
        )
        self.astar = DifferentiableAstar(horizon="limit")

    def plan(self, start, goal, passable):
        return self.astar(self.encoder(torch.cat([passable, start + goal], dim=1)), start, goal, passable)

    def forward(self, start, goal, passable):
        target = self.astar(passable, start, goal, passable).paths
        return (self.plan(start, goal, passable).histories - target).abs().mean()
