"""Who holds the search's memory, and for how long."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch.multiprocessing.reductions import StorageWeakRef
from torch.utils.checkpoint import checkpoint

from astarscope import _engine
from astarscope.torch import DifferentiableAstar
from astarscope.torch._problems import read_problems
from problems import rooms, scattered, seeded_upstream, solve


def loss_of(batch):
    return (
        DifferentiableAstar()(batch.cost.requires_grad_(), *batch[1:]).histories * seeded_upstream(batch)
    ).sum()


def test_a_second_backward_pass_needs_retain_graph():
    batch = scattered()
    loss = loss_of(batch)
    loss.backward(retain_graph=True)
    loss.backward()
    assert torch.equal(batch.cost.grad, 2 * solve(batch)[1])
    with pytest.raises(RuntimeError, match="a second time"):
        loss.backward()


def saved_by(histories):
    """Without the empty place of the heuristic."""
    return [tensor for tensor in histories.grad_fn.saved_tensors if tensor is not None]


def test_a_kept_output_does_not_keep_the_search():
    batch = scattered()
    histories = DifferentiableAstar()(batch.cost.requires_grad_(), *batch[1:]).histories
    log = [StorageWeakRef(tensor.untyped_storage()) for tensor in saved_by(histories)[1:]]
    assert [storage.expired() for storage in log] == [False] * 3
    histories.sum().backward()
    assert [storage.expired() for storage in log] == [True] * 3


def test_what_is_saved_does_not_depend_on_the_steps():
    def saved_bytes(batch):
        histories = DifferentiableAstar()(batch.cost.requires_grad_(), *batch[1:]).histories
        return sum(tensor.nbytes for tensor in saved_by(histories))

    batch = rooms(2, 40, 80)
    assert saved_bytes(batch) == saved_bytes(batch._replace(goal=batch.start)) < 10 * batch.cost.numel()


def test_costs_that_changed_since_the_search_are_refused():
    batch = scattered()
    loss = loss_of(batch)
    batch.cost.detach().add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_saved_tensors_may_be_moved_or_computed_again():
    batch = scattered()
    with torch.autograd.graph.saved_tensors_hooks(torch.clone, torch.clone):
        loss_of(batch).backward()
    checkpoint(lambda: loss_of(batch), use_reentrant=False).backward()
    assert torch.equal(batch.cost.grad, 2 * solve(batch)[1])


def test_float_costs_reach_the_engine_without_a_copy():
    batch = scattered()
    assert read_problems(*batch).cost.data_ptr() == batch.cost.data_ptr()


@pytest.mark.parametrize("refused", [None, *range(8)])
def test_scratch_comes_from_pytorch_and_goes_back_whichever_request_fails(monkeypatch, refused):
    batch, empty, lent = scattered(), torch.empty, []

    def lend(*shape, **options):
        if len(lent) == refused:
            raise torch.OutOfMemoryError("full")
        scratch = empty(*shape, **options)
        lent.append(StorageWeakRef(scratch.untyped_storage()))
        return scratch

    monkeypatch.setattr(torch, "empty", lend)
    if refused is None:
        solve(batch)
        assert len(lent) == 8
    else:
        with pytest.raises(torch.OutOfMemoryError, match="full"):
            solve(batch)
    assert all(storage.expired() for storage in lent)


def test_other_threads_run_during_a_search():
    size, options = 1000, _engine.Options(1, "moore", "off", None)
    cost, histories = np.ones((1, size, size), np.float32), np.zeros((1, size, size), np.uint8)
    state_words, steps = options.log_widths(size, size)
    log = (
        np.zeros((1, state_words), np.int32),
        np.zeros((1, steps), np.int32),
        np.zeros((1, steps), np.uint8),
    )
    # This function runs no Python code, in which the interpreter might switch threads by itself.
    arguments = (
        _engine.Context(bytearray),
        options,
        cost,
        cost.astype(np.uint8),
        [(0, 0)],
        [(size - 1,) * 2],
    )
    search = threading.Thread(target=_engine.forward, args=(*arguments, log, histories, histories.copy()))

    counts_seen = set()
    search.start()
    while search.is_alive():
        counts_seen.add(np.count_nonzero(log[1]))
    assert any(0 < count < np.count_nonzero(log[1]) for count in counts_seen)


def test_searches_on_several_threads_do_not_meet():
    batches = [scattered(4, 40, 40, seed=seed) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        for batch, (_, gradient) in zip(batches, pool.map(solve, batches), strict=True):
            assert torch.equal(gradient, solve(batch)[1])
