"""What one trial of a script would have asked of a card."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from astarscope._run_file import Record

Numbers = NDArray[np.int64]

# The allocator's holes can go on growing for some batches after the traced ones.
_MORE_BATCHES = 20
_MOST_EVENTS_IN_THEM = 400_000


class CannotTellError(Exception):
    """Its text completes "Cannot tell, because"."""


@dataclass
class Search:
    """A search that was run for a few steps in place of its real number."""

    steps: int
    starts: list[int]
    """The first events of some successive steps from its middle."""


@dataclass
class Trace:
    events: Numbers
    """A block's number, with a sign: from 1, and negative where it is freed."""
    sizes: Numbers
    """By the blocks' numbers, as is `lines`."""
    lines: Numbers
    places: list[Record]
    searches: list[Search] = field(default_factory=list)
    batch_ends: list[int] = field(default_factory=list)
    """How many events there were after each of the last three batches."""
    columns_of_sums: dict[int, int] = field(default_factory=dict)
    """The blocks in which a GPU adds up a matrix's rows. Each has the count of values for a size."""
    longest_search: int = 0
    step_limit: int | None = None
    maps: int = 0
    """How many the longest search is the longest of."""
    search_used: str | None = None


def unroll(trace: Trace, steps: int) -> tuple[Numbers, Numbers]:
    """Events with searches of that many steps and more batches, and the traced block that each repeats."""
    events, originals = trace.events, np.arange(len(trace.sizes))
    for search in reversed(trace.searches):
        if steps > search.steps:
            events, originals = _repeat_step(events, originals, search.starts, steps - search.steps)
    if len(trace.batch_ends) == 3:
        ends = [int(np.argmax(events == trace.events[end - 1])) + 1 for end in trace.batch_ends]
        copies = min(_MORE_BATCHES, _MOST_EVENTS_IN_THEM // max(ends[-1] - ends[-2], 1))
        with suppress(CannotTellError):  # Batches that differ are replayed as they were traced.
            events, originals = _repeat_step(events, originals, ends, copies)
    return events, originals


def _repeat_step(
    events: Numbers, originals: Numbers, starts: list[int], copies: int
) -> tuple[Numbers, Numbers]:
    before, step = (events[first:last] for first, last in pairwise(starts))
    earlier, own = before[before > 0], step[step > 0]
    # What a step frees of much older blocks, such as indices that PyTorch made unseen, is freed only once.
    step = step[abs(step) >= earlier.min(initial=len(originals)) - len(earlier)]
    freed = -step[step < 0]
    if not 0 < len(earlier) == len(own) or not np.isin(freed, np.r_[earlier, own]).all():
        raise CannotTellError("the steps of its search do not repeat one another")

    # A row for the traced step and each copy, with the numbers of the blocks that it makes.
    numbers = np.vstack([own, len(originals) + np.arange(copies * len(own)).reshape(copies, len(own))])
    column_of = np.full(len(originals), -1)
    column_of[earlier] = column_of[own] = np.arange(len(own))
    columns = column_of[abs(step)]
    repeated = np.sign(step) * np.where(
        np.isin(abs(step), earlier), numbers[:-1, columns], numbers[1:, columns]
    )

    # What the next step frees is the last copy's. What lasts longer is freed for all the copies at once.
    is_brief = np.isin(earlier, freed)
    rest = events[starts[-1] :]
    parts, done = [events[: starts[-1]], repeated.ravel()], 0
    for index in np.flatnonzero(np.isin(-rest, own)).tolist():
        column = column_of[-rest[index]]
        parts += [rest[done:index], -numbers[-1 if is_brief[column] else 0 :, column][::-1]]
        done = index + 1
    return np.concatenate([*parts, rest[done:]]), np.r_[originals, np.tile(originals[own], copies)]
