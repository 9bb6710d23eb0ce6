"""A search in the published manner, with whole maps at every step, and researchers' changes to it."""

import math
from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import conv2d


class Output(NamedTuple):
    histories: torch.Tensor
    paths: torch.Tensor


class Stock(nn.Module):
    neighbours = ((1, 1, 1), (1, 0, 1), (1, 1, 1))

    def __init__(self, g_ratio=0.5, Tmax=1.0):
        super().__init__()
        self.g_ratio, self.Tmax = g_ratio, Tmax

    def temperature(self, width):
        return math.sqrt(width)

    def distance(self, across, down):
        return torch.maximum(across, down) + 0.001 * (across**2 + down**2).sqrt()

    def chances(self, scores, frontier):
        weights = scores.exp() * frontier
        return weights / weights.sum(1, keepdim=True)

    def forward(self, cost_maps, start_maps, goal_maps, obstacles_maps):
        shape, width = cost_maps.shape, cost_maps.shape[-1]
        cost, frontier, goal, free = (
            m.flatten(1) for m in (cost_maps, start_maps, goal_maps, obstacles_maps)
        )
        cells, end = torch.arange(cost.shape[1], device=cost.device), goal.argmax(1, keepdim=True)
        across = (cells % width - end % width).abs()
        down = (cells.div(width, rounding_mode="floor") - end.div(width, rounding_mode="floor")).abs()
        h = self.distance(across.to(cost), down.to(cost)) + cost
        kernel = cost.new_tensor(self.neighbours)[None, None]
        g, history, parents = torch.zeros_like(cost), torch.zeros_like(cost), end.expand_as(cost)

        for _ in range(int((self.Tmax if self.training else 1) * width * width)):
            f = self.g_ratio * g + (1 - self.g_ratio) * h
            soft = self.chances(-f / self.temperature(width), frontier)
            best = soft.argmax(1, keepdim=True)
            hard = torch.zeros_like(soft).scatter_(1, best, 1)
            history = _at_most_one(history + (hard + (soft - soft.detach())))
            with torch.no_grad():
                frontier = frontier - hard * (best != end)
                offer = (g + cost).gather(1, best)
                is_better = torch.where(frontier > 0, offer < g, history == 0)
                accepts = is_better & (conv2d(hard.view(shape), kernel, padding=1).flatten(1) * free > 0)
                g, parents = torch.where(accepts, offer, g), torch.where(accepts, best, parents)
                frontier = frontier.masked_fill(accepts, 1)
            if (best == end).all():
                break

        path, cell = torch.zeros_like(parents), end
        while not path.gather(1, cell).all():
            path.scatter_(1, cell, 1)
            cell = parents.gather(1, cell)
        return Output(history.view(shape), path.view(shape))


def _at_most_one(values):
    return torch.where(values > 1, torch.ones_like(values), values)


class Colder(Stock):
    def temperature(self, width):
        return math.sqrt(width) / 2


class Euclidean(Stock):
    def distance(self, across, down):
        return (across**2 + down**2).sqrt()


class FourNeighbours(Stock):
    neighbours = ((0, 1, 0), (1, 0, 1), (0, 1, 0))


class TrueSoftmax(Stock):
    """It subtracts the highest score, so every open cell changes at every step."""

    def chances(self, scores, frontier):
        return (2 * scores).masked_fill(frontier == 0, -math.inf).softmax(1)


class LearntTemperature(Stock):
    def __init__(self, *settings, **named):
        super().__init__(*settings, **named)
        self.scale = nn.Parameter(torch.ones(()))

    def temperature(self, width):
        return self.scale * math.sqrt(width)


class Noisy(Stock):
    def chances(self, scores, frontier):
        return super().chances(scores, frontier + frontier * torch.rand_like(frontier))


FORKS = [Colder, Euclidean, FourNeighbours, TrueSoftmax, LearntTemperature, Noisy]


def as_published(fork):
    """The same under the name that `profile` looks for."""

    class DifferentiableAstar(fork):
        def forward(self, cost_maps, start_maps, goal_maps, obstacles_maps):
            return super().forward(cost_maps, start_maps, goal_maps, obstacles_maps)

    return DifferentiableAstar
