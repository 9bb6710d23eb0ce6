"""Where the search runs. The tests that need a GPU are those that `./dev gpu-check` is for."""

import gc
import json

import pytest
import torch

from astarscope import _engine
from astarscope.torch import BatchSplitter, DifferentiableAstar, Recorder, _placement
from astarscope.torch._oom import OutOfMemoryError
from astarscope.torch._problems import read_problems
from problems import FULL, Batch, Planner, rooms, scattered, seeded_upstream, solve

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
pytestmark = pytest.mark.filterwarnings("error:Maps on .* are copied to the CPU")


def moved(batch, device):
    return Batch(*(maps.to(device) for maps in batch))


def test_a_place_that_cannot_be_had_is_refused():
    with pytest.raises(ValueError, match="search_on must be 'auto', 'gpu' or 'cpu', not 'cuda'"):
        DifferentiableAstar(search_on="cuda")
    with pytest.raises(ValueError, match="not on a GPU"):
        DifferentiableAstar(search_on="gpu")(*scattered())


@pytest.mark.parametrize(("seconds_a_step", "winner"), [(1e-7, 0), (1e-5, 1)])
def test_the_trial_goes_on_until_a_head_start_no_longer_decides(monkeypatch, seconds_a_step, winner):
    devices = (torch.device("cpu", 0), torch.device("cpu", 1))
    really_time = _placement._time

    def time(problems, options, device):
        steps = really_time(problems, options, device)[1]
        return (1e-3 + steps * seconds_a_step if device == devices[0] else steps * 1e-6), steps

    monkeypatch.setattr(_placement, "_time", time)
    cost, *maps = rooms(1, 80, 120)
    problems = read_problems(cost.requires_grad_(), *maps)
    assert (
        _placement.faster_of(devices, problems, _engine.Options(0.5, "moore", "off", None)) == devices[winner]
    )


def test_a_trial_that_runs_out_of_memory_decides_nothing(monkeypatch):
    def refuse(*_):
        raise OutOfMemoryError(FULL)

    monkeypatch.setattr(_placement, "run_search", refuse)
    devices = (torch.device("cpu", 0), torch.device("cpu", 1))
    options = _engine.Options(0.5, "moore", "off", None)
    assert _placement.faster_of(devices, read_problems(*scattered()), options) is None


@pytest.mark.parametrize("moves", ["moore", "octile", "four"])
def test_every_place_gives_the_same_bits(device, moves):
    batch = scattered(8, 40, 60)
    expected, expected_gradient = solve(batch, DifferentiableAstar(moves=moves))
    for place in ("auto", "cpu", "gpu") if device == "cuda" else ("auto", "cpu"):
        astar = DifferentiableAstar(moves=moves, search_on=place)
        output, gradient = solve(moved(batch, device), astar, seeded_upstream(batch).to(device))
        assert place == "auto" or astar.search_device.type == {"cpu": "cpu", "gpu": "cuda"}[place]
        assert {output.histories.device.type, output.paths.device.type, gradient.device.type} == {device}
        assert torch.equal(output.histories.cpu(), expected.histories)
        assert torch.equal(output.paths.cpu(), expected.paths)
        assert torch.equal(gradient.cpu(), expected_gradient)


def test_a_split_training_is_recorded_in_its_devices_memory(device, run_path):
    planner = Planner().to(device)
    with Recorder(run_path, device) as recorder:
        recorder.step(BatchSplitter(planner, 2).backward(planner, *moved(scattered(5), device)[1:]))
        recorder.end_epoch()
    records = {record["type"]: record for record in map(json.loads, run_path.read_text().splitlines())}
    assert (records["run"]["memory"] == "host memory") == (device == "cpu")
    assert records["epoch"]["peak_allocated_bytes"] > 0
    assert ("memory_stats" in records["epoch"]) == (device == "cuda")
    assert planner.encoder[0].weight.grad.abs().sum() > 0


def test_traced_bytes_are_those_that_the_device_counts(device, run_path):
    def requested():
        stats = torch.cuda.memory_stats() if device == "cuda" else {}
        return [stats.get(f"requested_bytes.all.{key}", 0) for key in ("current", "peak")]

    weight = torch.ones(300, 500, device=device, requires_grad=True)
    gc.collect()
    before, _ = requested()
    with Recorder(run_path, device, trace=True) as recorder:
        state = weight
        for _ in range(40):
            state = (state * 2).tanh()
        counted = [figure - before for figure in requested()]
        recorder.step()
    batch = json.loads(run_path.read_text().splitlines()[2])
    made_inside = [line for line in batch["profile"]["lines"] if line["file"]]
    traced = [sum(line[key] for line in made_inside) for key in ("kept_bytes", "bytes")]
    assert traced == [40 * weight.nbytes, 41 * weight.nbytes]
    assert device == "cpu" or traced == counted  # PyTorch keeps no statistics for the CPU.
    assert batch["profile"]["steps"] == 40


@needs_gpu
def test_a_side_stream_agrees_and_leaves_nothing_behind():
    batch = scattered(8, 40, 60)
    expected_gradient = solve(batch)[1]
    with torch.cuda.stream(torch.cuda.Stream()):
        gc.collect()
        before = torch.cuda.memory_allocated()
        astar = DifferentiableAstar(search_on="gpu")
        gradient = solve(moved(batch, "cuda"), astar, seeded_upstream(batch).cuda())[1].cpu()
        assert torch.equal(gradient, expected_gradient)
        assert torch.cuda.memory_allocated() == before
