"""Tells a recorder of the batches and epochs of a program that knows nothing of it."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils.data.dataloader import _BaseDataLoaderIter

from astarscope.torch._recorder import Recorder
from astarscope.torch._tracing.patches import watch_losses, wrap


class ScriptWatcher:
    """A batch ends with an optimiser's step. An epoch ends when the data that fed those steps begin again."""

    def __init__(self, undo: ExitStack, recorder: Recorder) -> None:
        assert recorder._profiler is not None
        self._recorder = recorder
        self._profiler = recorder._profiler
        self._process = os.getpid()
        self._losses: list[float] = []
        self._has_stepped = False
        # Data sets are known by their ids, so that none is kept alive.
        self._latest_data: int | None = None
        self._training_data: int | None = None
        self._has_run_out = False
        undo.enter_context(register_optimizer_step_post_hook(torch.compiler.disable(self._on_step)))
        wrap(undo, _BaseDataLoaderIter, "__next__", self._on_next)
        watch_losses(undo, self._on_loss)

    def finish(self) -> None:
        """A program without an optimiser is one batch."""
        if not self._has_stepped:
            self._on_step()
        self._profiler.close()

    def _is_in_worker(self) -> bool:
        return os.getpid() != self._process

    def _on_loss(self, loss: Tensor) -> None:
        self._losses.append(float(loss.detach()))

    def _on_step(self, *_: object) -> None:
        if self._is_in_worker():
            return
        if self._has_run_out and self._latest_data != self._training_data:  # Each epoch has new data.
            self._end_epoch()
        self._training_data = self._latest_data
        self._has_stepped = True
        losses, self._losses = self._losses, []
        self._recorder.step(sum(losses) if losses else None)
        self._profiler.remember()

    def _on_next(self, original: Callable[[Any], Any], batches: Any) -> Any:
        if self._is_in_worker():
            return original(batches)
        data, is_first = id(batches._dataset), batches._num_yielded == 0
        if data == self._training_data and is_first:
            self._end_epoch()
        elif self._training_data not in (None, data):
            self._profiler.trace(is_first and self._profiler.traces_epoch)  # A validation.
        try:
            batch = original(batches)
        except StopIteration:
            self._has_run_out |= data == self._training_data
            self._profiler.remember()
            raise
        self._latest_data = data
        return batch

    def _end_epoch(self) -> None:
        self._training_data, self._has_run_out = None, False
        self._recorder.end_epoch()
