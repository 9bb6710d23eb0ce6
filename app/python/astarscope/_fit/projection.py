"""Extends the traces of a few small trials to any value of the script's number."""

import math
from collections.abc import Callable

import numpy as np

from astarscope._fit.trace import CannotTellError, Numbers, Trace, unroll

FIRST = 2
"""The smallest number that is tried. With 1, batch norm fails and `squeeze` drops an axis."""

_MOST_TRIALS = 4
_NEGLIGIBLE_SHARE = 0.002


class Projection:
    """Each block's size is a polynomial in the number, of the lowest degree that one more trial bears out."""

    def __init__(self, trial: Callable[[int], Trace], *, has_number: bool) -> None:
        self.traces = [trial(FIRST)]
        while has_number and not self._is_settled():
            if len(self.traces) == _MOST_TRIALS:
                raise CannotTellError("the sizes of its tensors follow no simple rule in the number")
            self.traces.append(trial(FIRST + len(self.traces)))
            if not np.array_equal(self.traces[-1].events, self.traces[0].events):
                raise CannotTellError(
                    "its operations, and not only their sizes, change with the number or the data"
                )
        if has_number and not self._differences(1).any():
            raise CannotTellError("the number changes the size of no tensor on the card")
        self.longest_search = max(trace.longest_search for trace in self.traces)
        self._events, self._originals = unroll(self.traces[0], self.longest_search)

    def requests(self, number: int) -> Numbers:
        """For `_profiler.peak_reserved`."""
        return np.column_stack(
            [abs(self._events), np.sign(self._events) * self._sizes(number)[abs(self._events)]]
        )

    def growth_per_batch(self, number: int) -> int:
        """How much more the last traced batch leaves than the one before."""
        trace = self.traces[0]
        last = trace.events[trace.batch_ends[-2] :] if len(trace.batch_ends) > 1 else trace.events[:0]
        return int(np.sum(np.sign(last) * self._sizes(number)[abs(last)]))

    def bytes_by_line_at_peak(self, number: int) -> Numbers:
        requests = self.requests(number)
        before = requests[: requests[:, 1].cumsum().argmax() + 1]
        lines = self.traces[0].lines[self._originals[before[:, 0]]]
        return np.bincount(lines, before[:, 1]).astype(np.int64)

    def _sizes(self, number: int) -> Numbers:
        steps = number - FIRST
        sizes = (
            self._differences(0)
            + steps * self._differences(1)
            + steps * (steps - 1) // 2 * self._differences(2).clip(min=0)
        )
        for block, columns in self.traces[0].columns_of_sums.items():
            sizes[block] = _buffer_of_sum(int(sizes[block]) // columns, columns)
        found: Numbers = sizes.clip(1, 2**50)[self._originals]
        return found

    def _differences(self, order: int) -> Numbers:
        sizes = np.array([trace.sizes for trace in self.traces])
        differences: Numbers = np.diff(sizes, order, axis=0)[0] if order < len(sizes) else 0 * sizes[0]
        return differences

    def _is_settled(self) -> bool:
        if len(self.traces) < 2:
            return False
        sizes, slopes = self._differences(0), self._differences(1)
        # Sizes that are fixed, or in proportion to the number, bear themselves out.
        doubtful = sizes * ((slopes != 0) & (sizes != FIRST * slopes))
        if len(self.traces) > 2:
            doubtful = abs(self._differences(len(self.traces) - 1))
        return bool(doubtful.sum() <= _NEGLIGIBLE_SHARE * abs(slopes).sum())


def _buffer_of_sum(rows: int, columns: int) -> int:
    """What PyTorch's reduction kernel takes when it spreads a column over several thread blocks.

    That depends on the card. This is the figure for 132 multiprocessors, which is about the most.
    """
    vector = math.gcd(columns, 4)
    threads = 512 // vector
    width = min(2 ** int(math.log2(columns // vector)), 32)
    values_a_thread = math.ceil(rows / (threads // width))
    blocks_across, resident_blocks = math.ceil(columns / vector / width), 132 * 2048 // threads
    if values_a_thread < 256 or blocks_across > resident_blocks:
        return 0
    blocks_down = min(math.ceil(resident_blocks / blocks_across), math.ceil(values_a_thread / 16))
    return int(4 * columns * max(blocks_down, math.ceil(values_a_thread / 256)) * width * vector)
