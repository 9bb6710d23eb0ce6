"""Finds the peak in a ledger's log, and the loop that led up to it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from astarscope._run_file import Record
from astarscope.torch._tracing.ledger import Ledger, Numbers, Site
from astarscope.torch._tracing.lines import UNLISTED, Line

MOST_LINES = 40
_FEWEST_STEPS = 4
_MANY_STEPS = 32
_MOST_POINTS = 1000


@dataclass
class Peak:
    held: Counter[Line] = field(default_factory=Counter)
    steps: int = 0
    by_step: dict[Line, Numbers] = field(default_factory=dict)
    """Before the first step, and after each. The last is the peak."""
    is_in_loop: bool = False
    is_checkpointed: bool = False
    roles: Record | None = None
    later_peak: int = 0
    """If this is the end of a loop, and the tensors rose higher after it."""

    def highest(self) -> int:
        return max(self.held.total(), self.later_peak)

    def growing_lines(self) -> list[Line]:
        """None, unless their growth makes up much of the peak."""
        growth = {line: growth_a_step(levels) for line, levels in self.by_step.items()}
        matters = self.steps * sum(growth.values()) > self.held.total() / 4
        return [line for line, a_step in growth.items() if matters and a_step > 0]


def find_peak(ledger: Ledger, log: Numbers, backward_start: int = 0) -> Peak:
    """`log` ends in the ledger's present state. The latest backward pass began after so many events."""
    peak = state_after(ledger, log, int(np.r_[0, log[:, 1].cumsum()].argmax()))
    if peak.steps == 0 and backward_start > 0:
        # An encoder's backward pass may peak a little higher, once the loop's tensors are gone.
        loop_end = state_after(ledger, log, backward_start)
        if loop_end.steps > 0 and loop_end.held.total() > peak.held.total() / 2:
            loop_end.later_peak = peak.held.total()
            return loop_end
    return peak


def state_after(ledger: Ledger, log: Numbers, length: int) -> Peak:
    sites = ledger.sites
    numbers, changes = log[:, 0], log[:, 1]
    before = np.array([site.held for site in sites], dtype=np.int64) - _sums(numbers, changes, len(sites))
    numbers, changes = numbers[:length], changes[:length]

    peak = Peak(roles=ledger.roles_before(log[length:]))
    for site, held in zip(sites, (before + _sums(numbers, changes, len(sites))).tolist(), strict=True):
        peak.held[site.line] += max(held, 0)
    starts = _step_starts(numbers, changes, sites)
    if len(starts) == 0:
        return peak

    peak.steps = len(starts)
    peak.is_in_loop = bool((numbers[starts[0] : starts[-1]] == numbers[-1]).any())
    in_loop = np.unique(numbers[starts[0] : starts[1]])
    peak.is_checkpointed = any(sites[number].is_checkpointed for number in in_loop)
    listed = {line for line, _ in peak.held.most_common(MOST_LINES)}
    members: defaultdict[Line, list[int]] = defaultdict(list)
    for site in sites:
        members[site.line if site.line in listed else UNLISTED].append(site.number)
    for line, own in members.items():
        events = np.flatnonzero(np.isin(numbers, own))
        levels = before[own].sum() + np.r_[0, changes[events].cumsum()]
        peak.by_step[line] = levels[events.searchsorted(np.r_[starts, len(numbers)])].clip(min=0)
    return peak


def growth_a_step(by_step: Numbers) -> int:
    """Leaves out the first step, which fills the loop's variables, and the last, which may be cut short."""
    return max(round(int(by_step[-2] - by_step[1]) / (len(by_step) - 3)), 0)


def corners(by_step: Numbers) -> list[int]:
    """Step, bytes, step, bytes… wherever the slope changes, so that steady growth takes a few numbers."""
    steps = np.flatnonzero(np.r_[True, np.diff(by_step, 2) != 0, True])
    if len(steps) > _MOST_POINTS:
        steps = steps[np.linspace(0, len(steps) - 1, _MOST_POINTS).astype(int)]
    points: list[int] = np.column_stack([steps, by_step[steps]]).ravel().tolist()
    return points


def _sums(numbers: Numbers, changes: Numbers, sites: int) -> Numbers:
    return np.bincount(numbers, changes, minlength=sites).astype(np.int64)


def _growing_site(numbers: Numbers, changes: Numbers, sites: Sequence[Site]) -> int | None:
    kept = _sums(numbers, np.sign(changes), len(sites))
    # Loops that make a model, a data set or an optimiser's state grow too, but build no graph.
    may_grow = np.array([site.builds_graph for site in sites], dtype=bool) & (kept >= _FEWEST_STEPS)
    # A network's layers come round too, and may keep far more. But they are few, and often differ in size.
    for number in np.flatnonzero(may_grow & (kept < _MANY_STEPS)):
        may_grow[number] = np.ptp(changes[(numbers == number) & (changes > 0)]) == 0
    merit = _sums(numbers, changes, len(sites)) * may_grow * np.where(kept < _MANY_STEPS, 1, 100)
    return int(merit.argmax()) if (merit > 0).any() else None


def _step_starts(numbers: Numbers, changes: Numbers, sites: Sequence[Site]) -> Numbers:
    """The first event of each turn of the loop that keeps the most for autograd, if there is one."""
    none = np.empty(0, dtype=np.int64)
    grower = _growing_site(numbers, changes, sites)
    if grower is None:
        return none

    # Its growth begins where it last stood lowest.
    own = np.flatnonzero(numbers == grower)
    levels = np.r_[0, changes[own].cumsum()]
    own = own[np.flatnonzero(levels == levels.min())[-1] :]
    own = own[changes[own] >= 0]
    if len(own) < _FEWEST_STEPS:
        return none

    # Most of a loop's sites come round once a turn. Some come more often, as in a function called twice.
    made = np.flatnonzero(changes >= 0)
    visits = np.bincount(numbers[made[(made >= own[0]) & (made < own[-1])]], minlength=len(sites))
    recurs = visits >= _FEWEST_STEPS - 1
    if not recurs.any():
        return none
    turns = int(np.bincount(visits[recurs]).argmax())
    if any(
        len(sites[number].parameters) >= max(turns, _FEWEST_STEPS)
        for number in np.flatnonzero(recurs).tolist()
    ):
        return none  # They are a network's layers.

    # The first turn began shortly before the growth did.
    made = made[made >= own[0] - 2 * (own[-1] - own[0]) // turns]
    first = numbers[made[abs(visits[numbers[made]] - turns) <= 1][0]]
    starts: Numbers = made[numbers[made] == first]
    return starts if len(starts) >= _FEWEST_STEPS else none
