"""Turns one device's ledger into the `profile` of a batch, an epoch's end or an OOM."""

from collections import Counter

from astarscope._run_file import Record
from astarscope.torch._tracing.ledger import Ledger
from astarscope.torch._tracing.lines import UNLISTED, Line
from astarscope.torch._tracing.steps import MOST_LINES, Peak, corners, find_peak, growth_a_step, state_after


class Period:
    """What a device has done since the last batch or epoch ended."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._highest = Peak()
        self._backward_start = 0

    def begin_backward(self) -> None:
        self.ledger.mark_saved()
        self._backward_start = len(self.ledger.log) // 3

    def take_log(self) -> None:
        log = self.ledger.events()
        peak = find_peak(self.ledger, log, self._backward_start)
        self.ledger.forget(log)
        self._backward_start = 0
        if peak.highest() >= self._highest.highest():
            self._highest = peak

    def peak_bytes(self) -> int:
        changes = self.ledger.events()[:, 1]
        in_log = self.ledger.held - int(changes.sum()) + int(changes.cumsum().max(initial=0))
        return max(in_log, self._highest.highest())

    def now(self) -> Peak:
        self.ledger.mark_saved()
        log = self.ledger.events()
        return state_after(self.ledger, log, len(log))

    def end(self) -> Peak:
        self.take_log()
        peak, self._highest = self._highest, Peak()
        return peak


def held_by_line(ledger: Ledger) -> Counter[Line]:
    held: Counter[Line] = Counter()
    for site in ledger.sites:
        if site.held:
            held[site.line] += site.held
    return held


def profile_of(peak: Peak, kept: Counter[Line]) -> Record:
    at_peak, kept = peak.held.copy(), kept.copy()
    listed = dict.fromkeys(
        line
        for figures in (at_peak, kept)
        for line, figure in figures.most_common(MOST_LINES)
        if figure > 0 or line in peak.by_step
    )
    for figures in (at_peak, kept):
        figures[UNLISTED] += sum(n for line, n in figures.items() if line not in listed and line != UNLISTED)
    if at_peak[UNLISTED] or kept[UNLISTED]:
        listed[UNLISTED] = None

    lines = []
    for line in listed:
        record = {**line.record(), "bytes": at_peak[line], "kept_bytes": kept[line]}
        if line in peak.by_step:
            by_step = peak.by_step[line]
            record |= {"bytes_per_step": growth_a_step(by_step), "by_step": corners(by_step)}
        lines.append(record)
    known = {"roles": peak.roles, "checkpointed": peak.is_checkpointed, "later_peak_bytes": peak.later_peak}
    return {"steps": peak.steps, "lines": lines, **{key: value for key, value in known.items() if value}}
