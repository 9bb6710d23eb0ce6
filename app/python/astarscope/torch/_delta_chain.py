"""Stores a series of similar arrays as one of them and the differences between neighbours."""

import threading
from array import array

import torch
from torch import Tensor

from astarscope import _tape

MOST_WORDS = 2**31

_BYTES_A_CHANGE = 8
# A chain lives as long as any of its arrays is needed, so one without an end could grow without bound.
_MOST_LOG_TO_ARRAY = 8


class DeltaChain:
    """The arrays are contiguous, of int32 or uint8, and all alike in length, type and device.

    A difference is the XOR of the words that changed, so the same one leads forwards and back. All are kept
    in one log, since small tensors of their own would pin the freed arrays between them in the host's heap.
    """

    def __init__(self, first: Tensor) -> None:
        self._kernels = _kernels_for(first)
        self._words = first.clone()
        self._place = 0
        """Which array `_words` is at present."""
        self._log = _new_log(first, 0)
        self._ends = array("q", [0])
        """For each array, how many of the log's changes lead up to it."""
        self._most_changes = _most_changes(first)
        self._lock = threading.Lock()

    def append(self, words: Tensor) -> int | None:
        """The new array's place, or None if it is unlike the last or the chain is full."""
        with self._lock:
            begin, kept = self._ends[-1], self._words
            is_full = begin > 4 * _MOST_LOG_TO_ARRAY * self._most_changes
            if is_full or words.shape != kept.shape or words.dtype != kept.dtype:
                return None
            self._seek(len(self._ends) - 1)
            end = begin + self._kernels.find_changes(kept, words, self._log, begin, self._most_changes)
            if end - begin > self._most_changes:
                return None
            if end > self._log.shape[0]:
                larger = _new_log(kept, end * 3 // 2)
                larger[:begin] = self._log[:begin]
                self._log = larger
                self._kernels.find_changes(kept, words, larger, begin, self._most_changes)
            self._ends.append(end)
            return len(self._ends) - 1

    def copy_of(self, place: int) -> Tensor:
        """Quickest next to the array that was last asked for."""
        with self._lock:
            self._seek(place)
            return self._words.clone()

    def _seek(self, place: int) -> None:
        while self._place != place:
            neighbour = self._place + (1 if place > self._place else -1)
            later = max(self._place, neighbour)
            self._kernels.apply_changes(self._words, self._log, self._ends[later - 1], self._ends[later])
            self._place = neighbour


def are_similar(one: Tensor, other: Tensor) -> bool:
    most = _most_changes(one)
    is_comparable = one.shape == other.shape and one.dtype == other.dtype
    return is_comparable and _kernels_for(one).find_changes(one, other, _new_log(one, 0), 0, most) <= most


def _most_changes(words: Tensor) -> int:
    """More would take over a quarter of the whole array's bytes, as between two dropout masks."""
    return words.numel() * words.element_size() // (4 * _BYTES_A_CHANGE)


def _new_log(like: Tensor, changes: int) -> Tensor:
    """A row for each change: its position, and the bits that flip there."""
    return like.new_empty((changes, 2), dtype=torch.int32)


class _AnyDevice:
    @staticmethod
    def find_changes(before: Tensor, after: Tensor, log: Tensor, begin: int, most: int) -> int:
        """Counts them, at least up to `most`, and logs them from row `begin` on if they all fit."""
        differs = before != after
        changes = int(differs.count_nonzero())
        if 0 < changes <= min(most, log.shape[0] - begin):
            positions = differs.nonzero().squeeze(1)
            log[begin : begin + changes, 0] = positions
            log[begin : begin + changes, 1] = before[positions] ^ after[positions]
        return changes

    @staticmethod
    def apply_changes(words: Tensor, log: Tensor, begin: int, end: int) -> None:
        words[log[begin:end, 0].long()] ^= log[begin:end, 1].to(words.dtype)


class _Host(_AnyDevice):
    """In one pass and with no temporaries."""

    @staticmethod
    def find_changes(before: Tensor, after: Tensor, log: Tensor, begin: int, most: int) -> int:
        arrays = before.data_ptr(), after.data_ptr(), before.numel(), before.element_size()
        return _tape.find_changes(
            *arrays, log.data_ptr() + begin * _BYTES_A_CHANGE, log.shape[0] - begin, most
        )

    @staticmethod
    def apply_changes(words: Tensor, log: Tensor, begin: int, end: int) -> None:
        changes = log.data_ptr() + begin * _BYTES_A_CHANGE, end - begin
        _tape.apply_changes(words.data_ptr(), words.numel(), words.element_size(), *changes)


def _kernels_for(words: Tensor) -> type[_AnyDevice]:
    return _AnyDevice if words.is_cuda else _Host
