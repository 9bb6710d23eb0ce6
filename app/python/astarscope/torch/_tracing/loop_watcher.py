"""Follows a training loop through the parts of PyTorch that every one of them calls."""

import functools
import os
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, ParamSpec

import torch
from torch import Tensor
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils._pytree import tree_flatten
from torch.utils.data.dataloader import _BaseDataLoaderIter

from astarscope._imports import when_imported
from astarscope.torch._tracing.ledger import Role
from astarscope.torch._tracing.patches import wrap
from astarscope.torch._tracing.profiler import Profiler

_Arguments = ParamSpec("_Arguments")


class LoopWatcher:
    """Tells a profiler of backward passes, validations and the roles of tensors.

    A validation begins with `eval()`, or with data other than those that fed the last optimiser's step.
    """

    def __init__(self, undo: ExitStack, profiler: Profiler) -> None:
        self.profiler = profiler
        self._process = os.getpid()
        # Data sets are known by their ids, so that none is kept alive.
        self.latest_data: int | None = None
        self.training_data: int | None = None
        undo.enter_context(register_optimizer_step_post_hook(self._after_step))
        wrap(undo, _BaseDataLoaderIter, "__next__", self._around_next)
        wrap(undo, torch.autograd, "backward", self._around_backward)
        wrap(undo, torch.nn.Module, "eval", self._around_eval)
        when_imported(undo, "torch._dynamo", functools.partial(self._watch_inductor, undo))

    def on_step(self, optimiser: torch.optim.Optimizer | None) -> None:
        self.training_data = self.latest_data
        if optimiser is None or not self.profiler.tracer.is_on:
            return
        parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
        self._mark(parameters, Role.PARAMETERS)
        self._mark([parameter.grad for parameter in parameters], Role.GRADIENTS)
        self._mark(list(optimiser.state.values()), Role.OPTIMISER_STATE)

    def on_backward(self, loss: Tensor | None) -> None:
        """A loss is any single number on which `backward` is called."""
        self.profiler.begin_backward(None if loss is None else loss.device)

    def on_fetch(self, data: int, *, is_first: bool) -> None:
        if self.training_data in (None, data):
            self.profiler.see_training()
        else:
            self.profiler.see_validation(is_next_batch=True)

    def on_exhaustion(self, data: int) -> None:
        pass

    def safely(
        self, act: Callable[_Arguments, None], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> None:
        if os.getpid() != self._process or threading.get_ident() != self.profiler.tracer.thread:
            return  # A data loader's worker.
        if "torch._dynamo" in sys.modules:  # A compiled step must not compile its hooks too.
            act = torch.compiler.disable(act)
        try:
            act(*args, **kwargs)
        except Exception as error:
            self.profiler.on_failure(error)

    def _after_step(self, optimiser: torch.optim.Optimizer, *_: object) -> None:
        self.safely(self.on_step, optimiser)

    def _around_backward(
        self, backward: Callable[..., None], tensors: object, *args: Any, **kwargs: Any
    ) -> None:
        self.safely(
            self.on_backward, tensors if isinstance(tensors, Tensor) and tensors.numel() == 1 else None
        )
        backward(tensors, *args, **kwargs)

    def _around_eval(self, evaluate: Callable[[Any], Any], module: Any) -> Any:
        self.safely(self.profiler.see_validation)
        return evaluate(module)

    def _around_next(self, fetch: Callable[[Any], Any], batches: Any) -> Any:
        tracer, data = self.profiler.tracer, id(getattr(batches, "_dataset", None))
        self.safely(self.on_fetch, data, is_first=getattr(batches, "_num_yielded", None) == 0)
        tracer.is_loading = True
        try:
            batch = fetch(batches)
        except StopIteration:
            self.safely(self.on_exhaustion, data)
            raise
        finally:
            tracer.is_loading = False
        self.latest_data = data
        if tracer.is_on:
            self.safely(self._mark, batch, Role.INPUTS)
        return batch

    def _mark(self, tensors: object, role: Role) -> None:
        for tensor in tree_flatten(tensors)[0]:
            if block := self.profiler.tracer.storages.block_of(tensor, adopt=True):
                block.mark(role)

    def _watch_inductor(self, undo: ExitStack) -> None:
        """The code that Inductor generates looks these allocators up when it is loaded."""
        for name in ("_empty_strided_cpu", "_empty_strided_cuda"):
            if hasattr(torch._C._dynamo.guards, name):
                wrap(undo, torch._C._dynamo.guards, name, self.profiler.tracer.on_direct_allocation)
