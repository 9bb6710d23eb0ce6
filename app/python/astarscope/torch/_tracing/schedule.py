"""Decides how much tracing a run can afford."""

import time

_SECONDS_AN_OPERATION = 30e-6  # From 12 on small tensors to 40 on large ones.

# The verdict needs these, whatever they cost.
_FIRST_BATCHES = (1, 2, 3, 4, 8)
_FIRST_EPOCHS = 3


class Allowance:
    """A little time for free, and then a share of the run's."""

    def __init__(self, free_seconds: float, share: float) -> None:
        self._free_seconds = free_seconds
        self._share = share
        self._began = time.monotonic(), time.process_time()

    def covers(self, spent: float) -> bool:
        # The clock also counts a wait for a busy processor, and the processor's time counts every thread.
        seconds = min(time.monotonic() - self._began[0], time.process_time() - self._began[1])
        return spent <= self._free_seconds + self._share * seconds


class Schedule:
    """A small program is traced whole, and a large one in ever rarer batches and at each epoch's start."""

    def __init__(self) -> None:
        self._for_all = Allowance(0.1, 0.005)
        self._for_samples = Allowance(0.2, 0.03)

    def traces_batch(self, number: int, operations: int) -> bool:
        """`number` counts from 1 through all epochs, and `operations` are those that were traced so far."""
        is_sample = number.bit_count() == 1 and self._for_samples.covers(operations * _SECONDS_AN_OPERATION)
        return number in _FIRST_BATCHES or is_sample or self.traces_all(operations)

    def traces_epoch(self, number: int, operations: int) -> bool:
        """Its first batch, and the start of its validation."""
        return number <= _FIRST_EPOCHS or self._for_samples.covers(operations * _SECONDS_AN_OPERATION)

    def traces_all(self, operations: int) -> bool:
        return self._for_all.covers(operations * _SECONDS_AN_OPERATION)
