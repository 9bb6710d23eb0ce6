"""docs/reference/method.md in plain PyTorch: whole maps at every step, and autograd through a softmax."""

import math

import torch


def dense_astar(cost, start, goal, passable, *, g_ratio, max_steps, horizon, heuristic=None):
    """Differentiable histories, the paths, and each map's order of cells."""
    searches = [
        _Search(*(part[0] for part in parts), g_ratio)
        for parts in zip(cost, start, goal, passable, strict=True)
    ]
    for index, search in enumerate(searches):
        if heuristic is not None:
            search.heuristic = heuristic[index].flatten().double()
        search.run(max_steps)
    longest = max(len(search.order) for search in searches)
    until = {"off": 0, "limit": max_steps, "batch": longest}[horizon]
    histories = torch.stack([search.history(until) for search in searches])
    paths = torch.stack([search.path() for search in searches])
    return histories.view(cost.shape), paths.view(cost.shape), [search.order for search in searches]


class _Search:
    def __init__(self, cost, start, goal, passable, g_ratio):
        height, self.width = cost.shape
        cells = torch.arange(height * self.width)
        self.x, self.y = cells % self.width, cells // self.width
        self.goal = int(goal.argmax())
        dx, dy = (self.x - self.x[self.goal]).abs().double(), (self.y - self.y[self.goal]).abs().double()
        self.heuristic = torch.maximum(dx, dy) + 0.001 * (dx * dx + dy * dy).sqrt()
        self.cost = cost.flatten().double()
        self.g_ratio = g_ratio
        self.g = torch.zeros_like(dx)
        self.parent = torch.full_like(cells, -1)
        self.open = start.flatten() == 1
        self.unseen = (passable.flatten() == 1) & ~self.open
        self.order = []
        self.softmaxes = []

    @property
    def found(self):
        return self.order[-1:] == [self.goal]

    def run(self, max_steps):
        while self.open.any() and not self.found and len(self.order) < max_steps:
            cell = int(self._keys().argmin())
            self.order.append(cell)
            self.softmaxes.append(self._softmax())
            self.open[cell] = self.found
            self._relax_neighbours(cell)

    def history(self, horizon):
        soft = sum(self.softmaxes)
        if self.found and len(self.order) < horizon:
            soft = soft + (horizon - len(self.order)) * self._softmax()
            soft = soft.index_fill(0, torch.tensor(self.goal), 0)
        return torch.zeros_like(self.g).index_fill(0, torch.tensor(self.order), 1) + (soft - soft.detach())

    def path(self):
        path = torch.zeros_like(self.parent)
        cell = self.goal if self.found else -1
        while cell >= 0:
            path[cell] = 1
            cell = int(self.parent[cell])
        return path

    def _keys(self):
        f = self.g_ratio * self.g + (1 - self.g_ratio) * (self.heuristic + self.cost)
        return f.masked_fill(~self.open, math.inf)

    def _softmax(self):
        return torch.softmax(-self._keys() / math.sqrt(self.width), dim=0)

    def _relax_neighbours(self, cell):
        is_neighbour = torch.maximum((self.x - self.x[cell]).abs(), (self.y - self.y[cell]).abs()) == 1
        offer = self.g[cell] + self.cost[cell].detach()
        accepts = is_neighbour & (self.unseen | (self.open & (offer < self.g)))
        self.g = torch.where(accepts, offer, self.g)
        self.parent[accepts] = cell
        self.open |= accepts
        self.unseen &= ~accepts
