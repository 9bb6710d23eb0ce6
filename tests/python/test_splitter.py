import copy
import random
import weakref
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from astarscope.torch import AstarOutput, BatchSplitter, Recorder
from astarscope.torch._oom import OutOfMemoryError
from problems import FULL, Planner, scattered

pytestmark = [pytest.mark.every_pytorch, pytest.mark.filterwarnings("ignore:Out of memory")]

MAPS = scattered(11)[1:]


def fitting(most, function, tried=None):
    """A function that does all its work, and then runs out of memory if it had more than `most` items."""

    def limited(*chunk):
        if tried is not None:
            tried.append(len(chunk[0]))
        output = function(*chunk)
        if len(chunk[0]) > most:
            raise OutOfMemoryError(FULL)
        return output

    return limited


def gradients_of(model):
    return torch.cat(
        [parameter.grad.flatten() for parameter in model.parameters() if parameter.requires_grad]
    )


def test_map_halves_keeps_the_remainder_and_remembers_the_size():
    planner, tried = Planner(), []
    splitter = BatchSplitter(planner)
    for _ in range(2):
        output = splitter.map(fitting(4, planner.plan, tried), *MAPS)
    assert tried == [11, 6, 3, 3, 3, 2, 3, 3, 3, 2]
    assert isinstance(output, AstarOutput)
    assert torch.equal(output.histories, planner.plan(*MAPS).histories)


def test_map_joins_nested_outputs_and_keeps_their_graph():
    model, values = nn.BatchNorm1d(1), torch.arange(8.0).unsqueeze(1)
    splitter = BatchSplitter(model)

    def fail_late(chunk):
        output = {"same": chunk, "nested": [model(chunk), None]}
        if chunk[0] == 4 and len(chunk) > 2:
            raise OutOfMemoryError(FULL)
        return output

    output = splitter.map(fitting(4, fail_late), values)
    assert torch.equal(output["same"], values)
    output["nested"][0].sum().backward()
    assert model.bias.grad == 8
    with pytest.raises(TypeError, match="no batch dimension"):
        splitter.map(torch.sum, values)


def test_uneven_chunks_give_the_whole_gradient_when_the_search_itself_runs_out(limit_scratch):
    whole, split = Planner(), Planner()
    loss = whole(*MAPS)
    loss.backward()

    limit_scratch(12_000)
    splitter = BatchSplitter(split)
    assert splitter.backward(split, *MAPS) == pytest.approx(loss.item())
    assert splitter.chunk_size == 3
    assert (gradients_of(split) - gradients_of(whole)).abs().max() < 1e-5 * gradients_of(whole).abs().max()


def test_a_failure_halfway_through_backward_leaves_nothing_behind():
    def train(chunk_size):
        planner = Planner(nn.BatchNorm2d(4), nn.Dropout())
        planner(*MAPS).backward()  # Gradients that were there before must stay.
        random.seed(0)
        np.random.seed(0)

        def fail_in_backward(_layer, _inputs, output):
            output.register_hook(fitting(3, torch.clone))

        planner.encoder[0].register_forward_hook(fail_in_backward)
        splitter = BatchSplitter(planner, chunk_size)
        splitter.backward(lambda *chunk: planner(*chunk) * random.random() * np.random.random(), *MAPS)
        return {"gradients": gradients_of(planner), "next": torch.rand(1), **planner.state_dict()}

    with pytest.warns(UserWarning, match="chunks of 3. Batch norm now sees each chunk's statistics"):
        after_failures = train(None)
    torch.testing.assert_close(after_failures, train(3), rtol=0, atol=0)


def test_gradients_add_to_earlier_ones():
    planner = Planner()
    planner(*MAPS).backward()
    once = gradients_of(planner)
    BatchSplitter(planner).backward(planner, *MAPS)
    assert torch.equal(gradients_of(planner), 2 * once)


def test_a_failed_attempt_is_freed_before_the_next():
    attempts = []

    def work(chunk):
        assert [attempt() for attempt in attempts if attempt() is not None] == []
        activations = chunk.clone()
        attempts.append(weakref.ref(activations))
        if len(chunk) > 1:
            raise OutOfMemoryError(FULL)
        return chunk

    assert len(BatchSplitter(nn.Identity()).map(work, torch.ones(4))) == 4


def test_at_one_item_the_whole_call_is_undone():
    planner = Planner(nn.BatchNorm2d(4))
    before = copy.deepcopy(planner.state_dict())

    def fail_on_the_last(index, *maps):
        return fitting(0 if 10 in index else 11, planner)(*maps)

    with pytest.raises(OutOfMemoryError, match=f"{FULL} Not even one item"):
        BatchSplitter(planner).backward(fail_on_the_last, torch.arange(11), *MAPS)
    assert all(parameter.grad is None for parameter in planner.parameters())
    torch.testing.assert_close(planner.state_dict(), before, rtol=0, atol=0)


def test_warns_that_the_batch_horizon_changes_with_the_chunks():
    planner = Planner()
    planner.astar.horizon = "batch"
    with pytest.warns(UserWarning, match="unless the search has horizon='limit'"):
        BatchSplitter(planner).backward(fitting(6, planner), *MAPS)


@pytest.mark.parametrize("batch", [(), (torch.ones(0),), (torch.ones(2), torch.ones(3))])
def test_refuses_what_is_not_a_batch(batch):
    with pytest.raises(ValueError, match="tensors of the same length"):
        BatchSplitter(nn.Identity()).map(torch.clone, *batch)


def test_a_refusal_by_the_host_allocator_splits_and_is_recorded(
    run_path: Path, read_run: Callable[[str], list[dict[str, object]]]
) -> None:
    def in_pairs(items: torch.Tensor) -> torch.Tensor:
        torch.empty(1 << 50 if len(items) > 2 else 1, dtype=torch.uint8)
        return items

    splitter = BatchSplitter(torch.nn.Identity())
    with Recorder(run_path, "cpu"):
        assert splitter.map(in_pairs, torch.arange(7)).tolist() == list(range(7))
    assert [oom["split_into"] for oom in read_run("oom")] == [4, 2]

    with pytest.raises(RuntimeError), Recorder(run_path, "cpu"):
        in_pairs(torch.arange(3))
    assert read_run("end")[0]["outcome"] == "out_of_memory"


@pytest.mark.parametrize(
    ("message", "chunk_size"),
    [
        ("CUDA error: out of memory\nCUDA kernel errors might be asynchronously reported", 1),
        ("CUDA driver error: out of memory", 1),
        ("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`", 1),
        ("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", 1),
        ("CUDA error: an illegal memory access was encountered", None),
        ("CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm`", None),
    ],
)
def test_an_oom_is_known_by_its_message(message: str, chunk_size: int | None) -> None:
    def fail(_items: torch.Tensor) -> torch.Tensor:
        raise RuntimeError(message)

    splitter = BatchSplitter(torch.nn.Identity())
    with pytest.raises(RuntimeError, match="error"):
        splitter.map(fail, torch.arange(2))
    assert splitter.chunk_size == chunk_size
