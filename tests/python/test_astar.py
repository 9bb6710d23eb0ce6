"""What DifferentiableAstar computes, and what it accepts."""

import copy
import pickle

import pytest
import torch
from torch import nn

from astarscope.torch import DifferentiableAstar
from astarscope.torch._problems import search_device
from dense_reference import dense_astar
from problems import Batch, Planner, from_text, one_hot, relative_error, scattered, seeded_upstream, solve

pytestmark = pytest.mark.every_pytorch


@pytest.mark.parametrize("horizon", ["batch", "limit", "off"])
@pytest.mark.parametrize(
    ("height", "width", "g_ratio", "tmax", "walls"),
    [(12, 16, 0.5, 1, 0.25), (20, 7, 0.2, 1, 0.2), (14, 14, 0.8, 0.25, 0.2), (12, 12, 0, 1, 0.55)],
)
def test_agrees_with_a_dense_search(height, width, g_ratio, tmax, walls, horizon):
    batch = scattered(6, height, width, seed=height, walls=walls)
    output, gradient = solve(batch, DifferentiableAstar(g_ratio, tmax, horizon=horizon))

    cost = batch.cost.double().requires_grad_()
    max_steps = int(tmax * width * max(height, width))
    histories, paths, _ = dense_astar(cost, *batch[1:], g_ratio=g_ratio, max_steps=max_steps, horizon=horizon)
    histories.backward(seeded_upstream(batch).double())
    assert (output.histories.dtype, output.paths.dtype) == (torch.float32, torch.int64)
    assert torch.equal(output.histories.double(), histories)
    assert torch.equal(output.paths, paths)
    assert relative_error(gradient, cost.grad) < 1e-6


def test_the_step_limit_holds_in_training_only():
    ends = (one_hot([end], 64, 4) for end in ((0, 0), (3, 63)))
    batch = Batch(torch.ones(1, 1, 64, 4), *ends, torch.ones(1, 1, 64, 4))
    astar = DifferentiableAstar(Tmax=0.1)
    cut_short = astar(*batch)
    assert (cut_short.histories.sum(), cut_short.paths.sum()) == (int(0.1 * 4 * 64), 0)
    assert astar.eval()(*batch).paths.sum() == 64


def test_a_walled_off_goal_gives_a_history_and_a_gradient():
    output, gradient = solve(from_text("S..#.", "...#G"))
    assert (output.histories.sum(), output.paths.sum()) == (6, 0)
    assert gradient.isfinite().all()
    assert gradient.any()


def test_intermediate_results_follow_the_steps():
    texts = [("S...#", "..#.G"), ("SG...", "....."), ("S#...", "##..G")]
    batch = Batch(*map(torch.cat, zip(*(from_text(*text) for text in texts), strict=True)))
    _, _, (slow, _, _) = dense_astar(*batch, g_ratio=0.5, max_steps=25, horizon="off")
    output = DifferentiableAstar()(batch.cost.requires_grad_(), *batch[1:], store_intermediate_results=True)

    def cells(maps):
        assert maps.shape == batch.cost.shape
        assert not maps.requires_grad
        return [one.flatten().nonzero().flatten().tolist() for one in maps]

    *steps, final = output.intermediate_results
    assert len(steps) == len(slow)
    for step, result in enumerate(steps):
        assert cells(result["histories"]) == [sorted(slow[:step]), [0, 1][:step], [0][:step]]
        assert cells(result["paths"]) == [[slow[step]], [min(step, 1)], [] if step else [0]]
    assert torch.equal(final["histories"], output.histories)
    assert torch.equal(output.intermediate_results[-1]["paths"], output.paths)
    assert torch.equal(output.intermediate_results[1::2][1]["paths"], steps[3]["paths"])
    assert DifferentiableAstar()(*batch).intermediate_results == []


def test_loads_a_published_state_dict_strictly(recwarn):
    published = torch.ones(1, 1, 3, 3)
    published[0, 0, 1, 1] = 0
    planner = nn.ModuleDict({"astar": DifferentiableAstar()})
    planner.load_state_dict({"astar.neighbor_filter": published}, strict=True)
    assert not recwarn

    published[0, 0, ::2, ::2] = 0
    with pytest.warns(UserWarning, match="astar.neighbor_filter is not the published one"):
        planner.load_state_dict({"astar.neighbor_filter": published})


def test_can_be_copied_and_pickled():
    astar = pickle.loads(pickle.dumps(copy.deepcopy(DifferentiableAstar(0.2, 0.5, horizon="limit"))))
    assert repr(astar) == "DifferentiableAstar(g_ratio=0.2, Tmax=0.5, horizon='limit', moves='moore')"


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float64])
def test_other_float_types(dtype):
    batch = scattered()
    expected, expected_gradient = solve(batch)
    output, gradient = solve(Batch(*(maps.to(dtype) for maps in batch)))
    assert output.histories.dtype == (torch.float64 if dtype == torch.float64 else torch.float32)
    assert torch.equal(output.histories.float(), expected.histories)
    assert torch.equal(gradient, expected_gradient.to(dtype))


@pytest.mark.parametrize("dtype", [torch.bool, torch.uint8, torch.int64])
def test_masks_of_whole_numbers(dtype):
    batch = scattered()
    assert torch.equal(solve(Batch(batch.cost, *(maps.to(dtype) for maps in batch[1:])))[1], solve(batch)[1])


@pytest.mark.parametrize(
    "restride",
    [
        lambda maps: maps.mT.contiguous().mT,
        lambda maps: maps.repeat_interleave(2, dim=3)[..., ::2],
        lambda maps: torch.cat([maps, maps], dim=1).contiguous(memory_format=torch.channels_last)[:, 1:],
        lambda maps: torch.cat([maps.new_zeros(1), maps.flatten()])[1:].view_as(maps),
    ],
    ids=["transposed", "stepped", "channel", "offset"],
)
def test_other_strides(restride):
    batch = scattered()
    _, gradient = solve(Batch(*map(restride, batch)), upstream=restride(seeded_upstream(batch)))
    assert torch.equal(gradient, solve(batch)[1])


def test_a_batch_of_one_equals_its_part_of_a_larger_one():
    batch, astar = scattered(), DifferentiableAstar(horizon="limit")
    output, gradient = solve(Batch(*(maps[1:2] for maps in batch)), astar, seeded_upstream(batch)[1:2])
    assert output.paths.shape == (1, 1, 12, 16)
    assert torch.equal(gradient, solve(batch, astar)[1][1:2])


def test_autocast():
    planner, batch = Planner(), scattered()
    with torch.autocast("cpu", dtype=torch.bfloat16):
        cost = planner.encoder(torch.cat([batch.passable, batch.start + batch.goal], dim=1))
        histories = planner.astar(cost, *batch[1:]).histories
    assert cost.dtype == torch.bfloat16
    (gradient,) = torch.autograd.grad(histories, cost, seeded_upstream(batch))
    assert torch.equal(gradient, solve(batch._replace(cost=cost.float()), planner.astar)[1].bfloat16())


@pytest.mark.skipif(not hasattr(torch, "compile"), reason="this PyTorch has no compiler")
def test_a_compiled_planner_calls_the_search_as_it_is():
    planner, maps = Planner(), scattered()[1:]
    weight = planner.encoder[0].weight
    compiled = torch.compile(planner, backend="eager")
    assert torch.equal(*(torch.autograd.grad(model(*maps), weight)[0] for model in (compiled, planner)))


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_without_gradients(mode):
    batch = scattered()
    batch.cost.requires_grad_()
    with mode():
        histories = DifferentiableAstar()(*batch).histories
    assert not histories.requires_grad
    assert torch.equal(histories, solve(batch)[0].histories)


def test_an_overflowing_upstream_reaches_the_gradient_for_a_scaler_to_see():
    batch = scattered()
    assert not solve(batch, upstream=torch.full_like(batch.cost, torch.inf))[1].isfinite().all()


GOOD = scattered()


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"cost": GOOD.cost[:, 0]}, ValueError, r"cost_maps must have the shape \(B, 1, H, W\)"),
        ({"cost": GOOD.cost[:0]}, ValueError, r"not \(0, 1, 12, 16\)"),
        ({"passable": GOOD.passable.expand(-1, 3, -1, -1)}, ValueError, r"not \(3, 3, 12, 16\)"),
        ({"goal": GOOD.goal.mT}, ValueError, r"goal_maps has the shape \(3, 1, 16, 12\), but cost_maps"),
        ({"start": GOOD.start[:2]}, ValueError, "start_maps has the shape"),
        ({"start": GOOD.start.to("meta")}, ValueError, "start_maps is on meta, but cost_maps is on cpu"),
        (Batch(*(maps.to("meta") for maps in GOOD))._asdict(), ValueError, "hold no values"),
        ({"start": GOOD.start.numpy()}, TypeError, "start_maps must be a tensor, not ndarray"),
        ({"cost": GOOD.cost.cfloat()}, TypeError, "real numbers"),
        ({"goal": GOOD.goal.to_sparse()}, TypeError, "dense tensor"),
        ({"start": 0 * GOOD.start}, ValueError, r"start_maps\[0\] must be one-hot.* 0 of its cells"),
        ({"start": GOOD.start + GOOD.goal}, ValueError, "one-hot.* 2 of its cells"),
        ({"start": GOOD.start + GOOD.goal - GOOD.goal.roll(1)}, ValueError, "one-hot.* 3 of its cells"),
        ({"goal": GOOD.goal / 2}, ValueError, r"goal_maps\[0\] must be one-hot.* highest value is 0.5"),
        ({"goal": GOOD.goal * torch.nan}, ValueError, "highest value is nan"),
        ({"passable": 1 - GOOD.goal}, ValueError, r"map 0 of the batch: the goal \d+,\d+ is in a wall"),
        ({"cost": GOOD.cost * torch.nan}, ValueError, "the cost at 0,0 is NaN"),
        ({"cost": -GOOD.cost}, ValueError, "negative"),
    ],
)
def test_bad_maps_name_their_cause(change, error, cause):
    with pytest.raises(error, match=cause):
        DifferentiableAstar()(*GOOD._replace(**change))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [({"Tmax": 0}, "Tmax must be above 0"), ({"g_ratio": -1}, "g-ratio"), ({"horizon": "on"}, "not 'on'")],
)
def test_bad_settings_are_refused_at_once(setting, cause):
    with pytest.raises(ValueError, match=cause):
        DifferentiableAstar(**setting)


@pytest.mark.parametrize(("device", "cause"), [("cuda:99", "driver|CUDA"), ("xpu:0", "not an NVIDIA GPU")])
def test_a_device_that_the_engine_cannot_use_falls_back_to_the_cpu(device, cause):
    with pytest.warns(UserWarning, match=f"Maps on {device} are copied to the CPU.*({cause})"):
        assert search_device(torch.device(device)) == torch.device("cpu")
