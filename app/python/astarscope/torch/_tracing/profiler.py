"""Traces some of a training's batches, or all of them if there is a budget to keep."""

import ctypes
import threading
import warnings
from collections import Counter
from contextlib import ExitStack
from functools import cache
from types import FrameType
from typing import NamedTuple

import torch

from astarscope._run_file import Record
from astarscope.torch._oom import message_of
from astarscope.torch._tracing.keepers.finder import KeeperFinder
from astarscope.torch._tracing.ledger import Ledger
from astarscope.torch._tracing.lines import Line, lines_of, lines_to
from astarscope.torch._tracing.pace import StepCounter
from astarscope.torch._tracing.periods import Period, held_by_line, profile_of
from astarscope.torch._tracing.schedule import Schedule
from astarscope.torch._tracing.steps import Peak
from astarscope.torch._tracing.tracer import OVER_BUDGET, Tracer

_MOST_REFUSALS = 100
_SMALLEST_LISTED_DEVICE = 2**20


class Refusal(NamedTuple):
    """An OOM as it stood when it was raised. The error itself would keep its frames' tensors alive."""

    error_id: int
    message: str
    facts: Record
    """The keys of the `oom` record that the tracer knows best."""


class Profiler:
    def __init__(self, undo: ExitStack, device: torch.device | None, budget: int | None) -> None:
        """With no device, the run's own is the one that the program turns out to train on."""
        self.tracer = Tracer(undo, self, has_budget=budget is not None)
        self.keepers = KeeperFinder(undo, self.tracer.storages, adopts=budget is None)
        self.refusals: list[Refusal] = []
        """Those that are not on record yet."""
        self.search: Record = {}
        """What ran in the place of the program's own search."""
        self.has_failed = False
        self._device = device
        self._device_of_losses: torch.device | None = None
        self._budget = budget
        self._schedule = Schedule()
        self._periods: dict[int, Period] = {}
        self._listed: set[int] = set()
        """The ids of the ledgers that have ever held enough to be worth a profile."""
        self._counter = StepCounter()
        self._batches = 0
        self._epochs = 0
        self._traces_epoch = True
        self._was_on = False
        self._training_peak = 0
        self._held_in_validation: list[int] | None = None
        """After each of its batches, while one is going on."""
        self._remembered: Counter[Line] | None = None
        self._is_over = False

    def device(self) -> torch.device:
        """Asking settles it."""
        if self._device is None:
            ledgers = self.tracer.storages.ledgers.values()
            busiest = max(
                ledgers,
                key=lambda each: (each.device.type != "cpu", self._period_of(each).peak_bytes()),
                default=None,
            )
            self._device = self._device_of_losses or (busiest.device if busiest else torch.device("cpu"))
        if self._device.type == "cuda" and self._device.index is None and torch.cuda.is_initialized():
            self._device = torch.device("cuda", torch.cuda.current_device())
        return self._device

    def trace(self, on: bool = True) -> None:
        self.tracer.switch(on or self._budget is not None)
        self._was_on |= self.tracer.is_on

    def begin_backward(self, device: torch.device | None) -> None:
        self._device_of_losses = self._device_of_losses or device
        self._end_validation(was_training=True)
        if self.tracer.is_on:
            self.tracer.storages.poll()
            for ledger in list(self.tracer.storages.ledgers.values()):
                self._period_of(ledger).begin_backward()

    def end_batch(self) -> Record | None:
        self._end_validation()
        self._batches += 1
        self.keepers.end_batch(self._own_ledger())
        profile = self._end_period(is_batch=True) if self._was_on else None
        self._counter.begin_batch()
        self.trace(self._schedule.traces_batch(self._batches + 1, self.tracer.operations))
        return profile

    def end_epoch(self) -> Record | None:
        self._end_validation()
        if not self._is_over:
            self.keepers.end_epoch(self._own_ledger())
        profile = self._end_period()
        # What an untraced epoch leaves is unknown, and must not pass for nothing.
        was_traced = self._traces_epoch
        self._epochs += 1
        self._traces_epoch = self._budget is not None or self._schedule.traces_epoch(
            self._epochs + 1, self.tracer.operations
        )
        self._counter.begin_batch()
        self.trace(self._traces_epoch)
        return profile if was_traced else None

    def see_validation(self, *, is_next_batch: bool = False) -> None:
        """Its first batches are traced, and the others for as long as each leaves more behind."""
        if self._batches == 0:
            return
        ledger = self._own_ledger()
        if self._held_in_validation is None:
            self._held_in_validation = []
            self.keepers.begin_validation()
            self.tracer.alarm = ledger, max(self._training_peak, ledger.held)
        self.tracer.storages.poll()
        held = self._held_in_validation
        held += [ledger.held] * is_next_batch
        rises = len(held) < 5 or held[-1] - held[-3] > self._training_peak // 100
        self.trace((self._traces_epoch and rises) or self._schedule.traces_all(self.tracer.operations))

    def see_training(self) -> None:
        if self._held_in_validation is not None:
            self._end_validation()
            self.trace(self._schedule.traces_batch(self._batches + 1, self.tracer.operations))

    def remember(self) -> None:
        """Notes what is alive, in case that the training turns out to have ended here."""
        self.tracer.storages.poll()
        self._remembered = held_by_line(self._own_ledger())

    def see_return(self) -> None:
        """The program has let go of everything, so its last epoch ends as it was remembered."""
        self._is_over = True

    def tensor_bytes(self) -> tuple[int, int, int]:
        """The period's peak, what is held now, and what the budget's card reserves."""
        ledger = self._own_ledger()
        held = self._kept_on(ledger).total()
        return (
            max(self._period_of(ledger).peak_bytes(), held),
            held,
            max(ledger.card.reserved if ledger.card else 0, held),
        )

    def claim(self, error: BaseException) -> Refusal:
        """Takes an OOM off the list. The holders in a batch that was not traced are unknown."""
        if self.refusals and self.refusals[-1][:2] == (id(error), message_of(error)):
            return self.refusals.pop()
        stack = lines_of(error)
        step = self._counter.step_at(stack[-1]) if stack else None
        facts: Record = {"phase": "forward", "step": step} if step else {}
        peak = self._period_of(self._own_ledger()).now() if self.tracer.is_on else None
        return self._refusal(error, self._own_ledger(), peak, stack, facts)

    def findings(self, failure: BaseException | None) -> Record:
        """The profile of the run's end."""
        self.tracer.storages.poll()
        others = [
            {"device": str(each.device), "lines": [], "keepers": [], "capacity": each.capacity()}
            for each in self._other_ledgers()
        ]
        return {
            **self._standing(),
            "lines": [],
            "capacity": self._own_ledger().capacity(),
            "traceback": [line.record() for line in lines_of(failure)] if failure else [],
            "other_devices": others,
        }

    def on_refusal(self, error: BaseException, ledger: Ledger, frame: FrameType) -> None:
        if len(self.refusals) == _MOST_REFUSALS:
            self.refusals.pop()
        self._device = self._device or ledger.device
        self.tracer.storages.poll()
        if threading.get_ident() == self.tracer.thread:
            self.keepers.see_refusal(ledger)
        peak = self._period_of(ledger).now()
        facts: Record = {}
        if torch._C._current_graph_task_id() != -1:
            facts |= {"phase": "backward", "step": 0}
        elif peak.is_in_loop:
            facts |= {"phase": "forward", "step": peak.steps}
        if str(error).startswith(OVER_BUDGET):
            facts |= {"cause": self._cause_under_budget(ledger), "allocated_bytes": ledger.held}
        self.refusals.append(self._refusal(error, ledger, peak, lines_to(frame), facts))

    def on_full_log(self, ledger: Ledger) -> None:
        self._period_of(ledger).take_log()
        self._forget_nodes()

    def on_alarm(self) -> None:
        """A validation has passed the training's peak, or its own last one."""
        ledger = self._own_ledger()
        self.tracer.alarm = ledger, ledger.held + ledger.held // 6
        ledger.mark_saved()
        self.keepers.see_validation_peak(ledger)

    def on_failure(self, error: Exception) -> None:
        """Tracing rests on private parts of PyTorch, and the program is worth more than its profile."""
        self.has_failed = True
        self.tracer.close()
        warnings.warn(
            f"AstarScope cannot trace PyTorch {torch.__version__}, and goes on without: {error!r}",
            stacklevel=1,
        )

    def budget_of(self, ledger: Ledger, *, builds_graph: bool) -> int | None:
        """A budget is a card's. It binds the CPU only where that is what the program trains on."""
        if ledger.device.type == "cuda":
            return self._budget if self._device != torch.device("cpu") else None
        if self._device is not None:
            return self._budget if self._device.type == "cpu" else None
        uses_gpu = any(index >= 0 for index in self.tracer.storages.ledgers)
        return self._budget if not _has_cuda_driver() or (builds_graph and not uses_gpu) else None

    def _cause_under_budget(self, ledger: Ledger) -> str:
        # Expandable segments can also win by mere rounding, which is not worth a user's while.
        has_holes = ledger.card is not None and ledger.card.allocated < 0.8 * ledger.card.reserved
        would_fit = has_holes and ledger.least_if_expandable() <= (self._budget or 0)
        return "fragmentation" if would_fit else "budget"

    def _own_ledger(self) -> Ledger:
        device = self.device()
        return self.tracer.storages.ledger_on(-1 if device.type == "cpu" else device.index or 0)

    def _other_ledgers(self) -> list[Ledger]:
        others = [each for each in self.tracer.storages.ledgers.values() if each is not self._own_ledger()]
        return [each for each in others if each.device.type == "cuda" or id(each) in self._listed]

    def _period_of(self, ledger: Ledger) -> Period:
        return self._periods.get(id(ledger)) or self._periods.setdefault(id(ledger), Period(ledger))

    def _kept_on(self, ledger: Ledger) -> Counter[Line]:
        if self._is_over and self._remembered is not None and ledger is self._own_ledger():
            return self._remembered
        return held_by_line(ledger)

    def _end_validation(self, *, was_training: bool = False) -> None:
        if self._held_in_validation is not None:
            self._held_in_validation = self.tracer.alarm = None
            self.keepers.end_validation(was_training=was_training)

    def _end_period(self, *, is_batch: bool = False) -> Record:
        self.tracer.storages.poll()
        own = self._own_ledger()
        peaks = {
            id(each): self._period_of(each).end() for each in list(self.tracer.storages.ledgers.values())
        }
        self._listed |= {key for key, peak in peaks.items() if peak.highest() >= _SMALLEST_LISTED_DEVICE}
        peak, self._was_on = peaks[id(own)], False
        if is_batch:
            self._counter.learn(own.sites, peak.steps)
            # A later batch's period may hold a validation too.
            self._training_peak = max(self._training_peak, peak.highest() if self._batches <= 3 else 0)
        self._forget_nodes()
        profile = {**profile_of(peak, self._kept_on(own)), **self._standing()}
        for ledger in self._other_ledgers():
            other = {
                "device": str(ledger.device),
                **profile_of(peaks[id(ledger)], held_by_line(ledger)),
                "keepers": [],
            }
            profile.setdefault("other_devices", []).append(other)
        return profile

    def _forget_nodes(self) -> None:
        for ledger in self.tracer.storages.ledgers.values():
            for site in ledger.sites:
                site.nodes.clear()

    def _standing(self) -> Record:
        return {"keepers": self.keepers.records(self._training_peak), **self.search}

    def _refusal(
        self, error: BaseException, ledger: Ledger, peak: Peak | None, stack: list[Line], facts: Record
    ) -> Refusal:
        profile = profile_of(peak, held_by_line(ledger)) if peak else {"lines": []}
        profile |= {"traceback": [line.record() for line in stack], **self._standing()}
        return Refusal(id(error), message_of(error), {**facts, "profile": profile})


@cache
def _has_cuda_driver() -> bool:
    """Asking PyTorch would start CUDA."""
    try:
        return torch.version.cuda is not None and bool(ctypes.CDLL("libcuda.so.1"))
    except OSError:
        return False
