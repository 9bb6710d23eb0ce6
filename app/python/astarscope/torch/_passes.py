"""Runs the engine's two passes on tensors, in PyTorch's memory, threads and stream."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.utils.dlpack import to_dlpack

from astarscope import _engine
from astarscope.torch._oom import OutOfMemoryError
from astarscope.torch._problems import Problems


class Log(NamedTuple):
    """All that the backward pass needs beside the costs. A row is unset past its map's last step."""

    states: Tensor
    order: Tensor
    relaxed: Tensor


class Search(NamedTuple):
    problems: Problems
    options: _engine.Options
    log: Log
    statuses: list[str]
    steps: list[int]
    histories: Tensor
    paths: Tensor


def run_search(problems: Problems, options: _engine.Options) -> Search:
    cost, passable, starts, goals, heuristic = problems
    maps, height, width = cost.shape
    state_words, most_steps = options.log_widths(height, width)
    log = Log(
        passable.new_empty((maps, state_words), dtype=torch.int32),
        passable.new_empty((maps, most_steps), dtype=torch.int32),
        passable.new_empty((maps, most_steps), dtype=torch.uint8),
    )
    histories, paths = torch.empty_like(passable), torch.empty_like(passable)
    with _lend(cost.device) as context:
        inputs = _share(cost), _share(passable), starts, goals
        outputs = [_share(part) for part in log], _share(histories), _share(paths)
        statuses, steps = _engine.forward(context, options, *inputs, *outputs, _share(heuristic))
    return Search(problems, options, log, statuses, steps, histories, paths)


def run_backward(
    cost: Tensor, log: Log, options: _engine.Options, upstream: Tensor, heuristic: Tensor | None = None
) -> Tensor:
    by_cost = torch.empty_like(cost)
    with _lend(cost.device) as context:
        saved = _share(cost), [_share(part) for part in log]
        _engine.backward(context, options, *saved, _share(upstream), _share(by_cost), _share(heuristic))
    return by_cost


def differentiable_histories(search: Search, dtype: torch.dtype) -> Tensor:
    """B x 1 x H x W, with a gradient by the search's costs and heuristic."""
    histories: Tensor = _Histories.apply(search.problems.cost, search.problems.heuristic, search, dtype)
    return histories


class _Histories(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, cost: Tensor, heuristic: Tensor | None, search: Search, dtype: torch.dtype
    ) -> Tensor:
        # Autograd frees saved tensors after the backward pass, even if the caller holds on to the loss.
        ctx.save_for_backward(cost, heuristic, *search.log)
        ctx.options = search.options
        return search.histories.unsqueeze(1).to(dtype)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_history: Tensor) -> tuple[Tensor | None, ...]:
        cost, heuristic, *log = ctx.saved_tensors
        upstream = by_history.squeeze(1).float().contiguous()
        # A cell's cost and its heuristic enter f as one sum.
        gradient = run_backward(cost, Log(*log), ctx.options, upstream, heuristic)
        return tuple(gradient if is_needed else None for is_needed in ctx.needs_input_grad)


def _share(tensor: Tensor | None) -> object:
    # Unlike `__dlpack__`, this makes no other stream wait: the engine works on the current one.
    return None if tensor is None else to_dlpack(tensor.detach())


@contextmanager
def _lend(device: torch.device) -> Iterator[_engine.Context]:
    def allocate(size: int) -> object:
        return _share(torch.empty(size, dtype=torch.uint8, device=device))

    if device.type == "cpu":
        yield _engine.Context(allocate, threads=torch.get_num_threads())
        return
    # PyTorch reuses a block only on the stream that it was allocated on, so the engine may free its scratch
    # while kernels that use it are still queued there.
    with torch.cuda.device(device):
        try:
            yield _engine.Context(allocate, stream=torch.cuda.current_stream().cuda_stream)
        except MemoryError as error:  # The driver could not get memory of its own, as for a kernel's code.
            raise OutOfMemoryError(f"CUDA out of memory. {error}") from error
