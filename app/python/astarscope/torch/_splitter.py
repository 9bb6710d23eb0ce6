"""Works through a batch in chunks that fit in memory."""

import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm

from astarscope.torch import _watchers
from astarscope.torch._astar import DifferentiableAstar
from astarscope.torch._oom import count_refusals, is_out_of_memory
from astarscope.torch._rollback import gradients_added_on_success, undone_on_error

Output = TypeVar("Output")


class BatchSplitter:
    """Calls a function on a batch, in chunks that are halved whenever memory runs out.

    A failed attempt leaves nothing behind in `model`'s gradients and buffers, or in the global random
    generators. At one item the error is passed on. `chunk_size` keeps the size that worked for later batches.
    """

    def __init__(self, model: nn.Module, chunk_size: int | None = None) -> None:
        if isinstance(model, nn.parallel.DistributedDataParallel):
            raise TypeError(
                "a DistributedDataParallel model cannot be split, because the other ranks would wait for a "
                "pass that failed. Split its `module`, and average the gradients over the ranks afterwards"
            )
        if chunk_size is not None and chunk_size < 1:
            raise ValueError(f"chunk_size must be at least 1, not {chunk_size}")
        self.model = model
        self.chunk_size = chunk_size

    def map(self, function: Callable[..., Output], *batch: Tensor) -> Output:
        """Joins what `function(*chunk)` returns: tensors, or tuples, lists and dicts of them."""
        with undone_on_error(self.model):
            joined: Output = _join(self._for_each_chunk(lambda chunk, _: function(*chunk), batch))
        return joined

    def backward(self, mean_loss: Callable[..., Tensor], *batch: Tensor) -> float:
        """Takes the place of `mean_loss(*batch).backward()`, and returns that loss."""

        def add_gradient(chunk: list[Tensor], share: float) -> float:
            with gradients_added_on_success(self.model):
                loss = mean_loss(*chunk)
                (loss * share).backward()
                return loss.item() * share

        with undone_on_error(self.model), gradients_added_on_success(self.model):
            return sum(self._for_each_chunk(add_gradient, batch))

    def _for_each_chunk(
        self, work: Callable[[list[Tensor], float], Output], batch: Sequence[Tensor]
    ) -> list[Output]:
        total = _length_of(batch)
        outputs = []
        done = 0
        while done < total:
            size = min(self.chunk_size or total, total - done)
            refusals = count_refusals()
            try:
                with undone_on_error(self.model):
                    outputs.append(work([part[done : done + size] for part in batch], size / total))
                done += size
            except Exception as error:
                if not is_out_of_memory(error, refusals):
                    raise
                if size == 1:
                    error.args = (f"{error} Not even one item of the batch fits, so splitting cannot help.",)
                    raise
                self.chunk_size = (size + 1) // 2
                remedy = " ".join(
                    [f"Trying chunks of {self.chunk_size}.", *sorted(_side_effects(self.model))]
                )
                _watchers.report_split(error, self.chunk_size, remedy)
                traceback.clear_frames(error.__traceback__)  # They hold the failed attempt's tensors.
                warnings.warn(f"Out of memory with {size} items at once. {remedy}", stacklevel=3)
        return outputs


def _length_of(batch: Sequence[Tensor]) -> int:
    lengths = [len(part) for part in batch]
    if len(set(lengths)) != 1 or lengths[0] == 0:
        raise ValueError(f"a batch is one or more tensors of the same length, above 0, not of {lengths}")
    return lengths[0]


def _side_effects(model: nn.Module) -> set[str]:
    effects = set()
    for module in model.modules():
        if module.training and isinstance(module, _BatchNorm):
            effects.add("Batch norm now sees each chunk's statistics, which changes the result.")
        if module.training and isinstance(module, DifferentiableAstar) and module.horizon == "batch":
            effects.add("The gradient changes with the chunks unless the search has horizon='limit'.")
    return effects


def _join(parts: list[Any]) -> Any:
    first = parts[0]
    if isinstance(first, Tensor) and first.ndim > 0:
        return first if len(parts) == 1 else torch.cat(parts)
    if isinstance(first, Mapping):
        return {key: _join([part[key] for part in parts]) for key in first}
    if isinstance(first, tuple | list):
        fields = [_join(list(field)) for field in zip(*parts, strict=True)]
        return getattr(first, "_make", type(first))(fields)  # A named tuple has `_make`.
    if first is None:
        return None
    # Also for a whole batch, so that the first OOM does not uncover a second error hours into a run.
    kind = "a tensor with no batch dimension" if isinstance(first, Tensor) else type(first).__name__
    raise TypeError(f"only tensors, and tuples, lists and dicts of them, can be joined, not {kind}")
