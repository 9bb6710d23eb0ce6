"""Runs Neural A*'s search for a few steps only, and learns from the sparse engine how many it would take."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils._python_dispatch import _disable_current_modes

from astarscope._fit.trace import Search
from astarscope._script import Script
from astarscope.torch._compact_tape import compact_tape
from astarscope.torch._probe.card_tracer import CardTracer
from astarscope.torch._tracing.ledger import Block
from astarscope.torch._tracing.search_call import SearchCall
from astarscope.torch._tracing.search_check import check_search, search_of

_STEPS = 16
_TAPE_BYTES_A_STEP = 1024
"""For each map: more than the differences between two steps of the published search."""


class Searches:
    def __init__(self, tracer: CardTracer, script: Script) -> None:
        self.shortened: list[Search] = []
        """Their starts are among the events of the ledger's log."""
        self.longest = 0
        self.step_limit: int | None = None
        self.maps = 0
        self.used: str | None = None
        self._tracer = tracer
        self._script = script
        self._checked: dict[Any, Any] = {}
        self._is_checking = False
        self._steps = 0
        self._tape: Block | None = None

    def around(self, forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if self._is_checking:
            return forward(*args, **kwargs)
        call = SearchCall.of(forward, *args, **kwargs)
        is_trained = torch.is_grad_enabled() and call.maps[0].requires_grad
        form = self._form_if_published(call)
        if is_trained:
            self._measure(call)
            self.used = (
                "sparse"
                if form and self._script.sparse
                else "compact"
                if self._script.sparse or self._script.compact
                else "own"
            )
        ledger = self._tracer.ledger
        first_block, first_event = len(ledger.roles), len(ledger.log) // 3
        if form and (self._script.sparse or not self._tracer.is_on):
            output = form.filled_from(call.twin()(*call.maps))
        else:
            with compact_tape() if self.used == "compact" else nullcontext():
                output = call._replace(maps=[call.maps[0], *self._corridors(call.maps)]).run()
            if is_trained and self._tracer.is_on:
                self._note_steps(first_event, len(call.maps[0]), call.maps[0][0].numel())
        blocks = (self._tracer.storages.block_of(maps) for maps in call.maps)
        self._tracer.put_on_card(
            [*range(first_block, len(ledger.roles)), *(block.number for block in blocks if block)]
        )
        return output

    def _form_if_published(self, call: SearchCall) -> Any:
        with _disable_current_modes():
            settings = call.settings()
        if settings not in self._checked:
            self._is_checking = True
            try:
                self._checked[settings] = check_search(call).form
            finally:
                self._is_checking = False
        return self._checked[settings]

    def _measure(self, call: SearchCall) -> None:
        with _disable_current_modes(), torch.no_grad():
            search = search_of(call)
        self.longest = max(self.longest, *search.steps)
        self.step_limit = search.options.max_steps
        self.maps += len(search.steps)

    def _corridors(self, maps: list[Tensor]) -> list[Tensor]:
        """A start, a goal and walls that make a search `_STEPS` steps long, if the map is that wide."""
        first, steps = len(self._tracer.ledger.roles), min(_STEPS, maps[0].shape[-1])
        start, goal, free = (torch.zeros_like(each) for each in maps[1:])
        start[..., 0, 0] = goal[..., 0, steps - 1] = 1
        free[..., 0, :steps] = 1
        self._tracer.left_out.update(range(first, len(self._tracer.ledger.roles)))
        self._steps = steps
        return [start, goal, free]

    def _note_steps(self, first_event: int, maps: int, cells: int) -> None:
        if (
            self.used == "compact"
        ):  # The tape keeps a few whole maps, which these steps have made, and little else.
            self._tape = self._tracer.add_block(
                "the compact tape, as an estimate", maps * _TAPE_BYTES_A_STEP * (self.step_limit or cells)
            )
            return
        events = self._tracer.ledger.events()[first_event:]
        made = np.flatnonzero(events[:, 1] > 0)
        sites = events[made, 0]
        once_a_step = sites[np.bincount(sites)[sites] == self._steps]
        starts = first_event + made[sites == once_a_step[0]]
        self.shortened.append(Search(self._steps, starts[self._steps // 2 :][:3].tolist()))

    def end_batch(self) -> None:
        if self._tape is not None:
            self._tracer.ledger.remove(self._tape)
        self._tape = None
