"""Finds the batches, epochs and losses of a program that knows nothing of the recorder."""

import weakref
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor

from astarscope.torch._recorder import Recorder
from astarscope.torch._tracing.loop_watcher import LoopWatcher
from astarscope.torch._tracing.patches import wrap
from astarscope.torch._tracing.profiler import Profiler


class ScriptWatcher(LoopWatcher):
    """A batch ends with an optimiser's step. An epoch ends when the data that fed those steps begin again."""

    def __init__(self, undo: ExitStack, profiler: Profiler, recorder: Recorder) -> None:
        super().__init__(undo, profiler)
        self._recorder = recorder
        self._losses: list[float] = []
        self._scaled: tuple[weakref.ref[Tensor], float] | None = None
        """The latest result of a `GradScaler`, and the loss that went into it."""
        self._has_run_out = False
        scaler = getattr(torch.amp, "GradScaler", None) or torch.cuda.amp.GradScaler
        wrap(undo, scaler, "scale", self._around_scale)
        wrap(undo, scaler, "update", self._around_update)

    def on_backward(self, loss: Tensor | None) -> None:
        super().on_backward(loss)
        if self._scaled and self._scaled[0]() is loss:
            self._losses.append(self._scaled[1])
        elif loss is not None and not loss.is_meta:
            self._losses.append(float(loss.detach().real))

    def on_step(self, optimiser: torch.optim.Optimizer | None) -> None:
        if self._has_run_out and self.latest_data != self.training_data:  # Each epoch has new data.
            self._end_epoch()
        super().on_step(optimiser)
        losses, self._losses = self._losses, []
        self._recorder.step(sum(losses) if losses else None)
        self.profiler.remember()

    def on_fetch(self, data: int, *, is_first: bool) -> None:
        if data == self.training_data and is_first:
            self._end_epoch()
        super().on_fetch(data, is_first=is_first)

    def on_exhaustion(self, data: int) -> None:
        if self.training_data is not None:
            self._has_run_out |= data == self.training_data
            self.profiler.remember()

    def _end_epoch(self) -> None:
        self.training_data, self._has_run_out = None, False
        self._recorder.end_epoch()

    def _around_scale(self, scale: Callable[..., Any], scaler: Any, outputs: Any) -> Any:
        scaled = scale(scaler, outputs)
        if isinstance(outputs, Tensor) and outputs.numel() == 1:
            self._scaled = weakref.ref(scaled), float(outputs.detach())
        return scaled

    def _around_update(self, update: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        update(*args, **kwargs)
        if self._losses:  # The scaler has skipped the step, since a gradient overflowed.
            self.safely(self.on_step, None)
