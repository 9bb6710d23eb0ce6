"""Trains a small planner through a search that keeps whole maps at every step. It is the window's example:

python -m astarscope profile --run before.jsonl unrolled_search.py
python -m astarscope profile --run after.jsonl --sparse unrolled_search.py
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d
from torch.utils.data import DataLoader, TensorDataset

HEIGHT, WIDTH = 40, 60


class Output(NamedTuple):
    histories: Tensor


class DifferentiableAstar(nn.Module):
    """For one map at a time."""

    g_ratio = 0.5

    def forward(
        self, cost_maps: Tensor, start_maps: Tensor, goal_maps: Tensor, obstacles_maps: Tensor
    ) -> Output:
        h = distances_to(goal_maps) + cost_maps
        g, history = torch.zeros_like(h), torch.zeros_like(h)
        frontier, unseen = start_maps.bool(), (obstacles_maps - start_maps).bool()
        while not (history * goal_maps).any():
            f = self.g_ratio * g + (1 - self.g_ratio) * h
            keys = f.masked_fill(~frontier, torch.inf).flatten()
            soft = torch.softmax(-keys / WIDTH**0.5, dim=0).view_as(h)
            chosen = torch.zeros_like(h).put_(keys.argmin(), torch.ones(1))
            history = history + (chosen + (soft - soft.detach()))

            offer = ((g + cost_maps.detach()) * chosen).sum()
            frontier = frontier & (chosen == 0)
            accepts = max_pool2d(chosen, 3, 1, 1).bool() & (unseen | (frontier & (offer < g)))
            g = torch.where(accepts, offer, g)
            frontier, unseen = frontier | accepts, unseen & ~accepts
        return Output(history)


def distances_to(goal_maps: Tensor) -> Tensor:
    y, x = divmod(int(goal_maps.argmax()), WIDTH)
    down, across = (torch.arange(HEIGHT)[:, None] - y).abs(), (torch.arange(WIDTH) - x).abs()
    return torch.maximum(down, across) + 0.001 * (down**2 + across**2).sqrt()


def problems() -> TensorDataset:
    """Walls that open at alternate ends, between a start on the left and a goal on the right."""
    free, starts, goals = torch.ones(2, 1, HEIGHT, WIDTH), *torch.zeros(2, 2, 1, HEIGHT, WIDTH)
    free[..., 8:, 15] = free[..., :-8, 30] = free[..., 8:-4, 45] = free[..., 8, 38:45] = 0
    starts[0, 0, 34, 4] = starts[1, 0, 20, 4] = goals[..., 20, 55] = 1
    return TensorDataset(free, starts, goals)


def main() -> None:
    torch.manual_seed(0)
    encoder = nn.Sequential(nn.Conv2d(2, 16, 3, padding=1), nn.ReLU(), nn.Conv2d(16, 1, 3, padding=1))
    search, optimiser = DifferentiableAstar(), torch.optim.RMSprop(encoder.parameters(), 1e-3)
    loader = DataLoader(problems())
    for _ in range(3):
        for free, start, goal in loader:
            costs = encoder(torch.cat([free, start + goal], dim=1)).sigmoid()
            loss = search(costs, start, goal, free).histories.mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            print(f"The search expanded {loss.item():.1%} of the map.")


if __name__ == "__main__":
    main()
