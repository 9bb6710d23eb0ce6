import subprocess
import sys

import numpy as np
import pytest

import astarscope
from astarscope.torch import DifferentiableAstar
from problems import from_text, seeded_upstream, solve

OPEN = np.ones((4, 6))


def test_one_map_agrees_with_the_module():
    batch = from_text("S.#..", "..#.G", ".....")
    output, gradient = solve(batch, DifferentiableAstar(horizon="off"))

    result = astarscope.search(batch.passable[0, 0].numpy(), (0, 0), (4, 1))
    assert (result.status, result.steps) == ("found", output.histories.sum().item())
    assert result.order[[0, -1]].tolist() == [0, 9]
    assert np.array_equal(result.path, output.paths[0, 0])
    assert np.array_equal(result.gradient(seeded_upstream(batch)[0, 0].numpy()), gradient[0, 0])


def test_each_map_of_a_batch_has_its_own_ending():
    maps = np.ones((3, 1, 9))
    maps[1, 0, 2] = 0
    result = astarscope.search(maps, (0, 0), [(1, 0), (8, 0), (8, 0)], max_steps=4)
    assert result.status.tolist() == ["found", "no_path", "step_limit"]
    assert result.order.tolist() == [[0, 1, -1, -1], [0, 1, -1, -1], [0, 1, 2, 3]]
    assert result.path.sum(axis=(1, 2)).tolist() == [2, 0, 0]


def test_moves_change_the_path():
    assert astarscope.search(OPEN, (0, 0), (5, 3)).path.sum() == 6
    assert astarscope.search(OPEN, (0, 0), (5, 3), moves="four").path.sum() == 9


def test_any_layout_serves_and_later_changes_do_not_reach_the_gradient():
    cost = np.random.default_rng(0).random(OPEN.shape, np.float32)
    upstream = np.arange(24).reshape(4, 6)
    awkward = astarscope.search(np.asfortranarray(OPEN), (0, 0), (5, 3), np.asfortranarray(cost, ">f8"))
    result = astarscope.search(OPEN, (0, 0), (5, 3), cost)
    cost[:] = np.nan
    assert result.gradient(upstream).any()
    assert np.array_equal(result.gradient(upstream), awkward.gradient(upstream))


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"passable": np.ones(5)}, ValueError, r"\(H, W\) or \(B, H, W\), not \(5,\)"),
        ({"passable": np.ones((0, 4, 6))}, ValueError, "no maps"),
        ({"passable": np.ones((0, 6))}, ValueError, "6x0"),
        ({"passable": [["a"]]}, TypeError, "passable must hold real numbers"),
        ({"passable": 0 * OPEN}, ValueError, "the start 0,0 is in a wall"),
        ({"goal": (3, 5)}, ValueError, "the goal 3,5 is off the map"),
        ({"goal": (1.5, 2)}, ValueError, "goal must be a column and a row"),
        ({"goal": (2**32, 0)}, ValueError, "goal must be a column and a row"),
        ({"start": (1, 2, 3)}, ValueError, r"start must be \(x, y\)"),
        ({"cost": OPEN.T}, ValueError, "cost must have the shape of the maps"),
        ({"cost": -OPEN}, ValueError, "the cost at 0,0 is negative"),
        ({"g_ratio": 2}, ValueError, "from 0 to 1"),
        ({"max_steps": 0}, ValueError, "whole number from 1"),
        ({"moves": "knight"}, ValueError, "'moore', 'octile', 'four', not 'knight'"),
    ],
)
def test_bad_input_names_its_cause(change, error, cause):
    with pytest.raises(error, match=cause):
        astarscope.search(**{"passable": OPEN, "start": (0, 0), "goal": (5, 3), **change})


def test_needs_no_pytorch_and_loads_no_large_library():
    script = """
import sys
sys.modules["torch"] = None
import astarscope
result = astarscope.search([[1, 1], [1, 1]], (0, 0), (1, 1))
assert result.gradient([[0, 1], [0, 0]]).any()
print(open("/proc/self/maps").read())
"""
    libraries = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "astarscope/_engine" in libraries
    assert not [name for name in ("libtorch", "libQt", "libopencv", "libcudart") if name in libraries]


def test_a_result_knows_what_its_path_costs_and_what_the_cheapest_would():
    cost = np.array([[1, 9, 1], [2, 3, 1]], float)
    greedy = astarscope.search(np.ones((2, 3)), (0, 0), (2, 0), cost / 100, g_ratio=0, moves="four")
    assert (greedy.path_cost, greedy.cheapest_cost) == pytest.approx((0.10, 0.07))

    passable = np.array([[[1, 1, 1], [1, 1, 1]], [[1, 0, 1], [1, 0, 1]]])
    batch = astarscope.search(passable, (0, 0), (2, 0), np.stack([cost, cost]), moves="octile")
    assert batch.cheapest_cost == pytest.approx([2**0.5 + 3 + 1, np.nan], nan_ok=True)
