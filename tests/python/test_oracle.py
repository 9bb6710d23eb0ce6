"""Compares with outputs of the published implementation."""

import numpy as np
import pytest
import torch

import astarscope
from astarscope.torch import DifferentiableAstar
from problems import ROOT, Batch, one_hot, relative_error, solve

CASES = sorted((ROOT.parent / "shared/oracle/search").glob("*.npz"))
pytestmark = [
    pytest.mark.every_pytorch,
    pytest.mark.skipif(not CASES, reason="there is no ../shared/oracle/search beside the checkout"),
]


@pytest.fixture(params=CASES, ids=[path.stem for path in CASES])
def case(request):
    with np.load(request.param) as arrays:
        return dict(arrays)


def test_through_autograd(case):
    def maps(name):
        return torch.from_numpy(case[name]).unsqueeze(1)

    _, height, width = case["free"].shape
    start, goal = (one_hot(case[end].tolist(), height, width) for end in ("start", "goal"))
    share = (int(case["max_steps"]) + 0.5) / (width * max(height, width))
    astar = DifferentiableAstar(float(case["g_ratio"]), Tmax=min(share, 1))

    output, gradient = solve(Batch(maps("cost"), start, goal, maps("free")), astar, maps("upstream"))
    assert torch.equal(output.histories, maps("history").float())
    assert torch.equal(output.paths, maps("path").long())
    assert relative_error(gradient, maps("grad")) < 1e-6


def test_through_numpy(case):
    options = {"g_ratio": float(case["g_ratio"]), "max_steps": int(case["max_steps"]), "horizon": "batch"}
    result = astarscope.search(case["free"], case["start"], case["goal"], case["cost"], **options)

    taken = np.arange(case["order"].shape[1]) < case["steps"][:, None]
    assert np.array_equal(result.order, np.where(taken, case["order"], -1))
    assert np.array_equal(result.status == "found", case["solved"])
    assert np.array_equal(result.history, case["history"])
    assert np.array_equal(result.path, case["path"])
    gradient = result.gradient(case["upstream"])
    assert relative_error(torch.from_numpy(gradient), torch.from_numpy(case["grad"])) < 1e-6
