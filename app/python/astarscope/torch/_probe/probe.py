"""Traces a script's first batches, and hands over what they would ask of a card."""

import linecache
import time
from collections.abc import Callable
from contextlib import ExitStack
from types import FrameType
from typing import Any, NoReturn

import numpy as np
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils.data.dataloader import _BaseDataLoaderIter

from astarscope._fit.trace import Search, Trace
from astarscope._run_file import Record
from astarscope._script import Script
from astarscope.torch._compact_tape import compact_tape
from astarscope.torch._probe.card_tracer import CardTracer
from astarscope.torch._probe.pretence import pretend
from astarscope.torch._probe.searches import Searches
from astarscope.torch._tracing.ledger import Ledger
from astarscope.torch._tracing.lines import Line
from astarscope.torch._tracing.patches import wrap
from astarscope.torch._tracing.published import wrap_searches

_BATCHES = 3
"""The second is the first with the optimiser's state, and the third the first with the second's holes."""


class Probe:
    def __init__(
        self,
        undo: ExitStack,
        script: Script,
        seconds_for_maps: float,
        answer: Callable[[Trace | str], NoReturn],
    ) -> None:
        """After those batches, it may go on for some seconds to see how long other maps' searches are."""
        self._answer = answer
        self._seconds_for_maps = seconds_for_maps
        self._tracer = CardTracer(undo, self)
        self._searches = Searches(self._tracer, script)
        self._steps: dict[int, int] = {}
        self._batch_ends: list[int] = []
        """Among the events of the ledger's log."""
        self._trace: Trace | None = None
        self._deadline = 0.0
        self._is_last_batch = False
        if script.compact:
            undo.enter_context(compact_tape())
        pretend(undo, self._tracer)
        wrap_searches(undo, self._searches.around)
        wrap(undo, torch.nn.functional, "linear", self._around_linear)
        wrap(undo, _BaseDataLoaderIter, "__next__", self._around_next)
        undo.enter_context(register_optimizer_step_post_hook(self._after_step))
        self._tracer.switch(True)

    def on_refusal(self, error: BaseException, ledger: Ledger, frame: FrameType) -> None:
        self._answer("even a small trial does not fit in this machine's memory")

    def on_full_log(self, ledger: Ledger) -> None:
        self._answer("its first batches make millions of tensors")

    def on_failure(self, error: Exception) -> None:
        self._answer(f"PyTorch {torch.__version__} cannot be traced: {error!r}")

    def on_alarm(self) -> None:
        pass

    def budget_of(self, ledger: Ledger, *, builds_graph: bool) -> None:
        pass

    def _around_linear(self, linear: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        self._tracer.is_in_linear = True
        try:
            return linear(*args, **kwargs)
        finally:
            self._tracer.is_in_linear = False

    def _around_next(self, fetch: Callable[[Any], Any], batches: Any) -> Any:
        self._tracer.is_loading = True
        try:
            batch = fetch(batches)
        finally:
            self._tracer.is_loading = False
        is_sized = hasattr(batches._index_sampler, "__len__") and hasattr(batches._dataset, "__len__")
        self._is_last_batch = is_sized and batches._num_yielded >= len(batches)
        return batch

    def _after_step(self, optimiser: torch.optim.Optimizer, *_: object) -> None:
        """With several optimisers, a batch has ended when each has stepped."""
        self._steps[id(optimiser)] = self._steps.get(id(optimiser), 0) + 1
        self._searches.end_batch()
        if self._trace is None and len(set(self._steps.values())) == 1:
            self._tracer.storages.poll()
            self._batch_ends.append(len(self._tracer.ledger.log) // 3)
        if self._trace is None and (
            min(self._steps.values()) == _BATCHES or max(self._steps.values()) > 4 * _BATCHES
        ):
            self._trace = self._take_trace()
            self._tracer.switch(False)
            self._deadline = time.monotonic() + self._seconds_for_maps
        searches = self._searches
        if self._trace is None:
            if self._is_last_batch:
                self._answer(f"its first epoch ends before batch {_BATCHES}, even with so small a number")
        elif (
            self._is_last_batch
            or time.monotonic() >= self._deadline
            or searches.longest in (0, searches.step_limit)
        ):
            trace = self._trace
            trace.longest_search, trace.step_limit, trace.maps = (
                searches.longest,
                searches.step_limit,
                searches.maps,
            )
            trace.search_used = searches.used
            self._answer(trace)

    def _take_trace(self) -> Trace:
        tracer, ledger = self._tracer, self._tracer.ledger
        tracer.storages.poll()
        adopted = [(0, size * tracer.is_on_card(number), number) for number, size in ledger.adopted]
        events = np.concatenate([np.array(adopted, np.int64).reshape(-1, 3), tracer.events()])
        is_kept = events[:, 1] != 0
        events, places = events[is_kept], np.r_[0, is_kept.cumsum()]

        # Blocks are numbered anew, in order, so that two trials can be compared.
        made = events[events[:, 1] > 0]
        numbers = np.zeros(len(ledger.roles), np.int64)
        numbers[made[:, 2]] = 1 + np.arange(len(made))
        lines = list(dict.fromkeys(site.line for site in ledger.sites))
        line_of_site = np.array([lines.index(site.line) for site in ledger.sites])
        return Trace(
            events=np.sign(events[:, 1]) * numbers[events[:, 2]],
            sizes=np.r_[0, made[:, 1]],
            lines=np.r_[0, line_of_site[made[:, 0]]],
            columns_of_sums={
                int(numbers[block]): columns
                for block, columns in tracer.columns_of_sums.items()
                if numbers[block]
            },
            places=[_place_of(line) for line in lines],
            searches=[
                Search(each.steps, places[len(adopted) + np.array(each.starts)].tolist())
                for each in self._searches.shortened
            ],
            batch_ends=[int(places[len(adopted) + end]) for end in self._batch_ends[-_BATCHES:]],
        )


def _place_of(line: Line) -> Record:
    if not line.file:
        return {"file": None, "line": None, "source": line.function}
    return {"file": line.file, "line": line.line, "source": linecache.getline(line.file, line.line).strip()}
