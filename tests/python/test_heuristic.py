"""A heuristic map in the search, and the layers that make one."""

import math
import pickle

import numpy as np
import pytest
import torch

import astarscope
from astarscope.torch import DifferentiableAstar, guide_heuristic, shortest_distances
from dense_reference import dense_astar
from problems import one_hot, relative_error, rooms, scattered, seeded_upstream

OFFSETS = [(1, 0), (-1, 1), (0, 1), (1, 1)]


def uniform(*shape, seed=1):
    return torch.rand(shape, generator=torch.Generator().manual_seed(seed))


@pytest.mark.parametrize("horizon", ["batch", "off"])
def test_the_gradient_by_a_heuristic_is_autograds(horizon):
    batch = scattered()
    heuristic = (9 * uniform(*batch.cost.shape)).requires_grad_()
    output = DifferentiableAstar(horizon=horizon)(*batch, heuristic_maps=heuristic)
    histories, paths, _ = dense_astar(
        *batch, g_ratio=0.5, max_steps=256, horizon=horizon, heuristic=heuristic
    )
    assert torch.equal(output.histories.double(), histories)
    assert torch.equal(output.paths, paths)
    assert not torch.equal(output.histories, DifferentiableAstar(horizon=horizon)(*batch).histories)
    actual, expected = (
        torch.autograd.grad((each * seeded_upstream(batch)).sum(), heuristic)[0]
        for each in (output.histories, histories)
    )
    assert relative_error(actual, expected) < 1e-6


def test_numpy_takes_a_heuristic_and_refuses_a_bad_one():
    passable, heuristic = np.ones((2, 4)), np.array([[0, np.inf, np.inf, 0], [0, 0, 0, 0]])
    result = astarscope.search(passable, (0, 0), (3, 0), heuristic=heuristic)
    assert result.order.tolist() == [0, 4, 5, 6, 3]
    upstream = np.arange(8.0).reshape(2, 4)
    assert np.array_equal(pickle.loads(pickle.dumps(result)).gradient(upstream), result.gradient(upstream))
    for value, word in [(np.nan, "NaN"), (-1, "negative")]:
        heuristic[1, 2] = value
        with pytest.raises(ValueError, match=f"the heuristic at 2,1 is {word}"):
            astarscope.search(passable, (0, 0), (3, 0), heuristic=heuristic)


def relaxed_distances(lengths, seeds):
    """Bellman and Ford's, through autograd."""
    _, height, width = seeds.shape
    best = {(x, y): seeds[0, y, x] for y in range(height) for x in range(width)}
    for _ in range(len(best)):
        for x, y in best:
            for (dx, dy), length in zip(OFFSETS, lengths[:, y, x], strict=True):
                for one, other in [((x, y), (x + dx, y + dy)), ((x + dx, y + dy), (x, y))]:
                    if one in best and other in best and best[one] + length < best[other]:
                        best[other] = best[one] + length
    return torch.stack(list(best.values())).view(seeds.shape)


def test_shortest_distances_and_their_gradients_are_autograds():
    lengths, seeds = 3 * uniform(2, 4, 4, 5), torch.full((2, 1, 4, 5), math.inf)
    lengths[1, :, 2] = math.inf  # Nothing leads to the last row.
    seeds[:, 0, 0, 0], seeds[:, 0, 1, 4] = 0, 0.5
    inputs = lengths.requires_grad_(), seeds.requires_grad_()
    actual = shortest_distances(*inputs)
    expected = torch.stack([relaxed_distances(*each) for each in zip(*inputs, strict=True)])
    assert torch.allclose(actual, expected)
    assert actual[1, 0, 3].isinf().all()

    upstream = uniform(*actual.shape, seed=2)
    wanted = torch.autograd.grad(expected, inputs, upstream * expected.isfinite())
    for ours, theirs in zip(torch.autograd.grad(actual, inputs, upstream), wanted, strict=True):
        assert relative_error(ours, theirs) < 1e-6


def test_the_layers_refuse_what_they_cannot_search():
    lengths, seeds = torch.ones(1, 4, 3, 3), torch.zeros(1, 1, 3, 3)
    with pytest.raises(ValueError, match=r"lengths must have the shape \(1, 4, 3, 3\)"):
        shortest_distances(lengths[:, :2], seeds)
    lengths[0, 2, 1, 0] = math.nan
    with pytest.raises(ValueError, match=r"lengths\[0, 2, 1, 0\] is nan"):
        shortest_distances(lengths, seeds)
    with pytest.raises(ValueError, match="the goal 1,1 is in a wall"):
        guide_heuristic(torch.zeros(1, 4, 1, 1), torch.zeros(1, 144, 1, 1), one_hot([(1, 1)], 3, 3), seeds)


def test_a_guides_heuristic_shortens_the_search_and_is_differentiable():
    batch = rooms(2, 39, 65, side=13)
    edges, ramps = (0.1 * uniform(2, channels, 10, 17).requires_grad_() for channels in (4, 144))
    heuristic = guide_heuristic(edges, ramps, batch.goal, batch.passable)
    assert torch.equal(heuristic.isinf(), batch.passable == 0)

    astar, problem = DifferentiableAstar(), (torch.ones_like(batch.cost), *batch[1:])
    guided = astar(*problem, heuristic_maps=1.1 * heuristic)
    assert guided.histories.sum() < astar(*problem).histories.sum() / 3
    loss = (guided.histories - guided.paths).abs().mean()
    assert all(each.isfinite().all() and each.any() for each in torch.autograd.grad(loss, (edges, ramps)))

    def total(shift):
        estimates = guide_heuristic(edges + shift, ramps + shift, batch.goal, batch.passable)
        return estimates[estimates.isfinite()].double().sum()

    shift = torch.zeros((), requires_grad=True)
    assert torch.autograd.grad(total(shift), shift)[0] == pytest.approx(
        (total(1e-3) - total(-1e-3)).item() / 2e-3, rel=0.01
    )
