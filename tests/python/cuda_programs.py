"""Programs for test_cuda_module.py, which each need a process in which CUDA has not started."""

import sys
import warnings
from contextlib import suppress
from functools import partial

import pytest
import torch
from torch import nn

import forks
from astarscope import _engine
from astarscope.torch import BatchSplitter, DifferentiableAstar, compact_tape
from problems import Batch, Planner, rooms, scattered, seeded_upstream, solve

MIB = 2**20


def last_gpu():
    return torch.device("cuda", torch.cuda.device_count() - 1)


def work_on_the_cpu():
    planner = Planner()
    with compact_tape():
        BatchSplitter(planner, 2).backward(planner, *scattered(5)[1:])
    assert not torch.cuda.is_initialized()


def fall_back_to_the_cpu():
    _engine.gpu_problem = lambda _: "this build has no code for the GPU's architecture."
    gpu, batch = last_gpu(), scattered(4)
    expected, expected_gradient = solve(batch)
    astar = DifferentiableAstar().to(gpu)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(2):
            output, gradient = solve(
                Batch(*(m.to(gpu) for m in batch)), astar, seeded_upstream(batch).to(gpu)
            )
    (warning,) = (str(each.message) for each in caught if "copied to the CPU" in str(each.message))
    assert "architecture" in warning
    assert astar.search_device.type == "cpu"
    assert output.histories.device == output.paths.device == gradient.device == gpu
    assert torch.equal(output.histories.cpu(), expected.histories)
    assert torch.equal(gradient.cpu(), expected_gradient)
    assert not any(torch._C._cuda_hasPrimaryContext(other) for other in range(gpu.index))


class Greedy(nn.Module):
    """Takes 8 MiB for each item, in one pass or the other."""

    def __init__(self, in_backward):
        super().__init__()
        self.in_backward = in_backward

    def forward(self, values):
        def take(items):
            torch.empty(len(items) * 8 * MIB, dtype=torch.uint8, device=items.device)

        values.register_hook(take) if self.in_backward else take(values)
        return values


def split_when_the_allocator_refuses(in_backward=False):
    gpu, maps = last_gpu(), scattered(11)[1:]
    torch.backends.cudnn.enabled = False  # It would round to TF32.
    whole, split = Planner(Greedy(in_backward)), Planner(Greedy(in_backward)).to(gpu)
    whole(*maps).backward()
    split.astar.search_on, there = "cpu", [part.to(gpu) for part in maps]
    split(*(part[:1] for part in there)).backward()  # Libraries take their workspaces.
    split.zero_grad()
    torch.cuda.empty_cache()
    before, capacity = torch.cuda.memory_allocated(gpu), torch.cuda.get_device_properties(gpu).total_memory
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved(gpu) + 36 * MIB) / capacity, gpu)

    splitter = BatchSplitter(split)
    splitter.backward(split, *there)
    assert splitter.chunk_size == 3, splitter.chunk_size
    for ours, theirs in zip(split.encoder.parameters(), whole.encoder.parameters(), strict=True):
        torch.testing.assert_close(ours.grad.cpu(), theirs.grad, rtol=1e-3, atol=1e-7)
    split.zero_grad()
    assert torch.cuda.memory_allocated(gpu) == before
    assert not any(torch._C._cuda_hasPrimaryContext(other) for other in range(gpu.index))


def split_when_it_refuses_autograds_thread():
    split_when_the_allocator_refuses(in_backward=True)


def split_only_when_cudnn_lacked_memory():
    def convolve(chunk, is_for_memory):
        if len(chunk) == 1:
            return chunk
        with suppress(RuntimeError):  # As PyTorch does with the workspaces of its plans.
            torch.empty(2**50 if is_for_memory else 1, device=chunk.device)
        raise RuntimeError("GET was unable to find an engine to execute this computation")

    batch = torch.ones(2, device=last_gpu())
    assert len(BatchSplitter(nn.Identity()).map(partial(convolve, is_for_memory=True), batch)) == 2
    with pytest.raises(RuntimeError, match="unable to find an engine"):
        BatchSplitter(nn.Identity()).map(partial(convolve, is_for_memory=False), batch)


def compact_on_a_side_stream():
    def run():
        cost, *maps = (part.to(gpu) for part in rooms(1, 60, 80))
        before = torch.cuda.memory_allocated(gpu)
        histories = forks.Colder(Tmax=0.02)(cost.requires_grad_(), *maps).histories
        held = torch.cuda.memory_allocated(gpu) - before
        return torch.autograd.grad(histories, cost, cost.detach())[0].cpu(), held

    gpu = last_gpu()
    with torch.cuda.stream(torch.cuda.Stream(gpu)):
        expected, whole = run()
        with compact_tape():
            gradient, compact = run()
    assert expected.any()
    assert torch.equal(gradient, expected)
    assert whole > 10 * compact, (whole, compact)


def check_a_search_without_touching_the_gpu():
    from astarscope.torch._tracing.search_call import SearchCall
    from astarscope.torch._tracing.search_check import check_search

    gpu = last_gpu()
    astar = forks.Stock(Tmax=0.1)
    astar.register_buffer("unused", torch.ones(9, device=gpu))
    call = SearchCall.of(forks.Stock.forward, astar, *(part.to(gpu) for part in rooms(4, 20, 40)))
    before = torch.cuda.memory_stats(gpu)
    assert check_search(call).difference == ""
    assert torch.cuda.memory_stats(gpu) == before


if __name__ == "__main__":
    globals()[sys.argv[1]]()
