"""Gives the recorder and the program each a peak of their own, where PyTorch keeps one for both."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import torch

_Stats = dict[str, Any]

# All of `torch.cuda`'s and `torch.accelerator`'s statistics go through these.
_READERS = ("_cuda_memoryStats", "_accelerator_getDeviceStats")
_RESETTERS = ("_cuda_resetPeakMemoryStats", "_accelerator_resetPeakStats")


class Peaks:
    """Whatever one side's reset takes from the other is remembered, and given back when that one reads."""

    def __init__(self) -> None:
        self._owed_to_program: defaultdict[int, dict[tuple[str, ...], int]] = defaultdict(dict)
        self._owed_to_us: Counter[int] = Counter()
        self._read: Any = getattr(torch._C, _READERS[0], None)
        self._reset: Any = getattr(torch._C, _RESETTERS[0], None)
        for names, around in ((_READERS, self._read_for_program), (_RESETTERS, self._reset_for_program)):
            for name in names:
                if self._read and self._reset and hasattr(torch._C, name):
                    setattr(torch._C, name, functools.partial(around, getattr(torch._C, name)))

    def take(self, device: int) -> int:
        """The most that was allocated since the last call."""
        if not (self._read and self._reset):
            return torch.cuda.max_memory_allocated(device)
        stats, owed = self._read(device), self._owed_to_program[device]
        for path, stat in _with_peaks(stats):
            owed[path] = max(owed.get(path, 0), stat["peak"])
        self._reset(device)
        return max(int(stats["allocated_bytes"]["all"]["peak"]), self._owed_to_us.pop(device, 0))

    def _read_for_program(self, read: Callable[[int], _Stats], device: int) -> _Stats:
        stats, owed = read(device), self._owed_to_program[device]
        for path, stat in _with_peaks(stats):
            stat["peak"] = max(stat["peak"], owed.get(path, 0))
        return stats

    def _reset_for_program(self, reset: Callable[[int], None], device: int) -> None:
        peak = self._read(device)["allocated_bytes"]["all"]["peak"]
        self._owed_to_us[device] = max(self._owed_to_us[device], peak)
        self._owed_to_program[device].clear()
        reset(device)


@functools.cache
def shared_peaks() -> Peaks:
    """It stays for good, since a program may ask for its peak after the recording."""
    return Peaks()


def _with_peaks(stats: _Stats, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], _Stats]]:
    if "peak" in stats:
        yield path, stats
    for key, value in stats.items():
        if isinstance(value, dict):
            yield from _with_peaks(value, (*path, key))
