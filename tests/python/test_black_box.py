import pytest
import torch

import astarscope
from astarscope.torch import BlackBoxPath, Recorder
from problems import from_text, one_hot, scattered


def hamming(paths, targets):
    return (paths * (1 - targets) + (1 - paths) * targets).sum()


def test_the_paths_are_cheapest():
    batch = scattered(walls=0.1)
    paths = BlackBoxPath()(*batch)
    for cost, start, goal, passable, path in zip(*batch, paths, strict=True):
        ends = (end[0].nonzero()[0].flip(0).tolist() for end in (start, goal))
        cheapest = astarscope.search(passable[0], *ends, cost[0]).cheapest_cost
        assert (cost * (path - goal)).sum().item() == pytest.approx(cheapest)


@pytest.mark.parametrize(("lambda_", "moves_over"), [(0.9, False), (1.1, True)])
def test_the_gradient_is_the_change_of_the_path(lambda_, moves_over):
    _, start, goal, passable = from_text("...", "S#G", "...")
    cost = torch.tensor([[[[9.0, 1, 9], [1, 1, 1], [9, 3, 9]]]], requires_grad=True)
    above, below = (one_hot([(1, y)], 3, 3) for y in (0, 2))
    paths = BlackBoxPath(lambda_)(cost, start, goal, passable)
    assert torch.equal(paths, start + above + goal)
    hamming(paths, start + below + goal).backward()
    torch.testing.assert_close(cost.grad, moves_over * (below - above) / lambda_)


def test_costs_are_learned_from_paths(run_path, read_run):
    truth, start, goal, _ = scattered(maps=2)
    layer = BlackBoxPath()
    targets = layer(truth, start, goal)
    logits = torch.zeros_like(truth, requires_grad=True)
    optimiser = torch.optim.Adam([logits], lr=0.1)
    with Recorder(run_path, "cpu") as recorder:
        for _ in range(60):
            optimiser.zero_grad()
            loss = hamming(layer(logits.sigmoid(), start, goal), targets)
            loss.backward()
            optimiser.step()
            recorder.step(loss)
    assert read_run("batch")[0]["loss"] > 0 == read_run("batch")[-1]["loss"]
    assert read_run("search")[0]["g_ratio"] == 1


def test_no_path_is_empty_and_has_no_gradient():
    cost, *rest = from_text("S#G")
    paths = BlackBoxPath()(cost.requires_grad_(), *rest)
    paths.sum().backward()
    assert not paths.any()
    assert not cost.grad.any()


def test_bad_settings_are_refused_at_once():
    for options, cause in (
        ({"lambda_": 0}, "lambda_"),
        ({"moves": "hex"}, "hex"),
        ({"search_on": "x"}, "'x'"),
    ):
        with pytest.raises(ValueError, match=cause):
            BlackBoxPath(**options)
