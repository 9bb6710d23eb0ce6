"""Tells a loop's step in a batch that is not traced, by how many nodes autograd has made."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from torch._C._autograd import _get_sequence_nr as nodes_made

from astarscope.torch._tracing.ledger import Site
from astarscope.torch._tracing.lines import Line


class _Pace(NamedTuple):
    at_second_step: int
    """Nodes since the batch began. The first step may make fewer than the others."""
    a_step: int


class StepCounter:
    """Trusts a line only if it kept the same even pace in the last two traced batches."""

    def __init__(self) -> None:
        self._latest: dict[Line, _Pace] = {}
        self._trusted: dict[Line, _Pace] = {}
        self.begin_batch()

    def begin_batch(self) -> None:
        self._before_batch = nodes_made()

    def learn(self, sites: Iterable[Site], steps: int) -> None:
        paces: dict[Line, _Pace] = {}
        for site in sites:
            visits_a_step, rest = divmod(len(site.nodes), steps) if steps else (0, 0)
            if visits_a_step == 0 or rest != 0:
                continue
            nodes = site.nodes[visits_a_step::visits_a_step]
            strides = np.unique(np.diff(nodes))
            if len(strides) == 1 and strides[0] > 0:
                pace = _Pace(nodes[0] - self._before_batch, int(strides[0]))
                paces[site.line] = min(pace, paces.get(site.line, pace))
        self._trusted = dict(paces.items() & self._latest.items())
        self._latest = paces

    def step_at(self, line: Line) -> int | None:
        """For the line that has just failed."""
        if (pace := self._trusted.get(line)) is None:
            return None
        made = nodes_made() - self._before_batch
        return max(2 + (made - pace.at_second_step) // pace.a_step, 1) if made > 0 else None
