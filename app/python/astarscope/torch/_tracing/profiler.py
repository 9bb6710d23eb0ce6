"""Turns what a tracer notes into the `profile` of a record."""

import time
import weakref
from collections import Counter
from types import FrameType
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from astarscope._run_file import Record
from astarscope.torch._tracing.lines import UNLISTED, Line, lines_of, lines_to
from astarscope.torch._tracing.pace import StepCounter
from astarscope.torch._tracing.steps import MOST_LINES, Numbers, Peak, corners, find_peak, growth_a_step
from astarscope.torch._tracing.tracer import OVER_BUDGET, Tracer

_MOST_REFUSALS = 100

# The verdict needs these, whatever they cost.
_FIRST_BATCHES = (1, 2, 3, 4, 8)
_FIRST_EPOCHS = 3

# Later ones are traced only while all tracing has cost little time, or a small share of the run's.
_SECONDS_AN_OPERATION = 30e-6  # From 12 on small tensors to 40 on large ones.
_FREE_SECONDS = 1.0
_SHARE_OF_TIME = 0.03


class Refusal(NamedTuple):
    """An OOM as it stood when it was raised. The error itself would keep its frames' tensors alive."""

    error_id: int
    message: str
    facts: Record
    """The keys of the `oom` record that the tracer knows best."""
    profile: Record
    comes_from_growth: bool


class _Kept(NamedTuple):
    held: Counter[Line]
    losses: Counter[Line]


class Profiler:
    """Traces some of a training's batches, or all of them if there is a budget to keep."""

    def __init__(self, device: torch.device, budget: int | None) -> None:
        self.tracer = Tracer(device, budget, self)
        self.refusals: list[Refusal] = []
        """Those that are not on record yet."""
        self._traces_all = budget is not None
        self._began = time.monotonic(), time.process_time()
        self._batches = 0
        self._epochs = 0
        self.traces_epoch = True
        """Whether this epoch's first batch is traced, and that of its validation."""
        self._highest = Peak()
        self._counter = StepCounter()
        self._growing: set[tuple[str, str]] = set()
        """The functions whose lines made up much of a traced batch's peak, step by step."""
        self._was_on = False
        self._losses: list[tuple[weakref.ref[Tensor], Line]] = []
        self._line_of_losses: Line | None = None
        self._remembered: _Kept | None = None
        self._is_over = False

    def trace(self, on: bool = True) -> None:
        self.tracer.switch(on or self._traces_all)
        self._was_on |= self.tracer.is_on

    def end_batch(self) -> Record | None:
        profile = self._end_stretch(is_batch=True) if self._was_on else None
        self._counter.begin_batch()
        self._batches += 1
        # Ever rarer batches are traced too, for a training whose epochs are long or unknown.
        coming = self._batches + 1
        self.trace(coming in _FIRST_BATCHES or (coming.bit_count() == 1 and self._is_affordable()))
        return profile

    def end_epoch(self) -> Record | None:
        profile = self._end_stretch()
        # What an untraced epoch leaves is unknown, and must not pass for nothing.
        was_traced = self.traces_epoch
        self._epochs += 1
        self.traces_epoch = self._traces_all or self._epochs < _FIRST_EPOCHS or self._is_affordable()
        self._counter.begin_batch()
        self.trace(self.traces_epoch)
        return profile if was_traced else None

    def remember(self) -> None:
        """Notes what is alive, in case that the training turns out to have ended here."""
        self._remembered = self._kept()

    def close(self) -> None:
        """The program has returned and let go of everything, so its last epoch ends as it was remembered."""
        self._is_over = True

    def kept_bytes(self) -> int:
        return self._kept().held.total() if self._is_over else self.tracer.held

    def see_loss(self, loss: Tensor) -> None:
        self._line_of_losses = self.tracer.line_that_made(loss) or self._line_of_losses
        if self._line_of_losses is not None and loss.grad_fn is not None:
            self._losses.append((weakref.ref(loss), self._line_of_losses))

    def peak_bytes(self) -> int:
        """Of the traced tensors, since the last batch or epoch ended."""
        changes = np.array(self.tracer.log[1::2], dtype=np.int64)
        highest = self.tracer.held - int(changes.sum()) + int(changes.cumsum().max(initial=0))
        return max(highest, self._highest.held.total(), self.kept_bytes())

    def claim(self, error: BaseException) -> Refusal:
        """Takes an OOM off the list. The holders in a batch that was not traced are unknown."""
        if self.refusals and self.refusals[-1][:2] == (id(error), str(error)):
            return self.refusals.pop()
        stack = lines_of(error)
        step = self._counter.step_at(stack[-1]) if stack else None
        facts: Record = {"phase": "forward", "step": step} if step else {}
        if self.tracer.is_on:
            return self._refusal(error, find_peak(self._log(), self.tracer.sites, at_end=True), stack, facts)
        profile = {"steps": 0, "lines": [], "traceback": [line.record() for line in stack]}
        is_in_loop = any((line.file, line.function) in self._growing for line in stack)
        return Refusal(id(error), str(error), facts, profile, is_in_loop)

    def on_refusal(self, error: BaseException, frame: FrameType) -> None:
        if len(self.refusals) == _MOST_REFUSALS:
            self.refusals.pop()
        peak = find_peak(self._log(), self.tracer.sites, at_end=True)
        facts: Record = {}
        if torch._C._current_graph_task_id() != -1:
            facts |= {"phase": "backward", "step": 0}
        elif peak.is_in_loop:
            facts |= {"phase": "forward", "step": peak.steps}
        if str(error).startswith(OVER_BUDGET):
            facts |= {"cause": "budget", "allocated_bytes": self.tracer.held}
        self.refusals.append(self._refusal(error, peak, lines_to(frame), facts))

    def on_full_log(self) -> None:
        self._take_log()
        self._forget_nodes()

    def _forget_nodes(self) -> None:
        for site in self.tracer.sites:
            site.nodes.clear()

    def _is_affordable(self) -> bool:
        # The clock also counts a wait for a busy processor, and the processor's time counts every thread.
        seconds = min(time.monotonic() - self._began[0], time.process_time() - self._began[1])
        allowed = max(_FREE_SECONDS, _SHARE_OF_TIME * seconds)
        return self.tracer.operations * _SECONDS_AN_OPERATION <= allowed

    def _refusal(self, error: BaseException, peak: Peak, stack: list[Line], facts: Record) -> Refusal:
        profile = {**self._profile(peak), "traceback": [line.record() for line in stack]}
        return Refusal(id(error), str(error), facts, profile, bool(peak.growing_lines()))

    def _log(self) -> Numbers:
        # The slice is a copy, since an array that lends its buffer cannot grow when a tensor is released.
        return np.frombuffer(self.tracer.log[:], dtype=np.int64).reshape(-1, 2)

    def _take_log(self) -> None:
        log = self._log()
        del self.tracer.log[: log.size]
        peak = find_peak(log, self.tracer.sites)
        if peak.held.total() >= self._highest.held.total():
            self._highest = peak

    def _end_stretch(self, *, is_batch: bool = False) -> Record:
        self._take_log()
        peak, self._highest, self._was_on = self._highest, Peak(), False
        if is_batch:
            self._counter.learn(self.tracer.sites, peak.steps)
            self._growing |= {(line.file, line.function) for line in peak.growing_lines()}
        self._forget_nodes()
        return self._profile(peak)

    def _kept(self) -> _Kept:
        if self._is_over and self._remembered:
            return self._remembered
        self._losses = [(loss, line) for loss, line in self._losses if loss() is not None]
        held: Counter[Line] = Counter()
        for site in self.tracer.sites:
            if site.held:
                held[site.line] += site.held
        return _Kept(held, Counter(line for _, line in self._losses))

    def _profile(self, peak: Peak) -> Record:
        kept, losses = (figures.copy() for figures in self._kept())
        listed = dict.fromkeys(
            line
            for figures in (peak.held, kept, losses)
            for line, figure in figures.most_common(MOST_LINES)
            if figure > 0 or line in peak.by_step
        )
        at_peak = peak.held.copy()
        for figures in (at_peak, kept):
            figures[UNLISTED] += sum(
                n for line, n in figures.items() if line not in listed and line != UNLISTED
            )
        if at_peak[UNLISTED] or kept[UNLISTED]:
            listed[UNLISTED] = None

        lines = []
        for line in listed:
            record = {**line.record(), "bytes": at_peak[line], "kept_bytes": kept[line]}
            if losses[line]:
                record["kept_losses"] = losses[line]
            if line in peak.by_step:
                by_step = peak.by_step[line]
                record |= {"bytes_per_step": growth_a_step(by_step), "by_step": corners(by_step)}
            lines.append(record)
        return {"steps": peak.steps, "lines": lines}
