"""Keeps what a loop saves for the backward pass as the differences from one turn to the next.

A tensor is first saved as it is, and compacted two turns later. By then most have gone with a part of the
graph that was detached, and have cost next to nothing. Whole storages are compared, bit by bit, so that
strides, offsets, NaNs and signed zeros all come back as they were.
"""

import sys
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.multiprocessing.reductions import StorageWeakRef

from astarscope import _tape
from astarscope.torch._delta_chain import MOST_WORDS, DeltaChain, are_similar

_FEWEST_VALUES = 256
_TURNS_KEPT_WHOLE = 2
_CALLERS = 12  # Enough to reach the user's loop from inside two nested modules.
_MOST_SITES = 4096
_MOST_SNAPSHOTS = 64
_LONGEST_PAUSE = 63
_BYTES_BETWEEN_TRIMS = 128 << 20

# PyTorch 1.12 has neither. There, a loop around a single operation looks like one operation that saves
# without end, and is cut into turns by a number that most operations' counts of tensors divide.
_storage_of = getattr(Tensor, "untyped_storage", Tensor.storage)
_nodes_made = getattr(torch._C._autograd, "_get_sequence_nr", lambda: 0)
_MOST_SAVED_AT_ONCE = 24


@contextmanager
def compact_tape() -> Iterator[None]:
    """Inside, a tensor that autograd saves is stored as its difference from what that code saved before.

    An unrolled search changes a few cells at each step, so its tape shrinks to almost nothing. Results and
    gradients are the same to the bit. The backward pass may run inside the block or after it.
    """
    with torch.autograd.graph.saved_tensors_hooks(_uncompiled(_Tape().pack), _uncompiled(_Saved.unpack)):
        yield


def _uncompiled(hook: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """`torch.compile` would trace a hook that runs between its graphs. Only the caller may load it."""
    disabled = None

    def call(value: Any) -> Any:
        nonlocal disabled
        if disabled is None and (compiler := sys.modules.get("torch._dynamo")):
            compiler.eval_frame.skip_code(call.__code__)
            disabled = compiler.disable(hook)
        return (disabled or hook)(value)

    return call


_Layout = tuple[torch.dtype, tuple[int, ...], tuple[int, ...], int]
"""The type, shape, strides and offset."""


class _Compacted(NamedTuple):
    chain: DeltaChain
    place: int
    layout: _Layout


class _Saved:
    """What autograd holds in place of a tensor. Nothing else does, so it goes with its graph."""

    __slots__ = ("__weakref__", "content", "serial", "version")
    content: Tensor | _Compacted
    version: int
    serial: int

    def unpack(self) -> Tensor:
        content = self.content
        if isinstance(content, _Compacted):
            dtype, shape, strides, offset = content.layout
            return content.chain.copy_of(content.place).view(dtype).as_strided(shape, strides, offset)
        if content._version != self.version:  # Hooks switch off PyTorch's own check.
            raise RuntimeError(
                "one of the variables needed for gradient computation has been modified by an inplace "
                f"operation: a tensor of {content.dtype} is at version {content._version}; "
                f"expected version {self.version} instead"
            )
        return content


class _Site:
    """One of the tensors that one operation saves, at one place in the code. It keeps none of them alive."""

    def __init__(self) -> None:
        self.waiting: deque[weakref.ref[_Saved]] = deque()
        self.chain: weakref.ref[DeltaChain] | None = None
        self.layout: _Layout | None = None
        self.pause = 0
        self.turns_to_skip = 0


class _Snapshot(NamedTuple):
    """A storage that has been compacted, and that other saved tensors may share."""

    storage: StorageWeakRef
    """While this lives, no other storage can have the same identity."""
    serial: int
    site: _Site
    chain: weakref.ref[DeltaChain]
    place: int


class _Tape:
    def __init__(self) -> None:
        self._sites: dict[tuple[object, ...], _Site] = {}
        self._snapshots: dict[tuple[object, ...], _Snapshot] = {}
        self._serial = 0
        self._operation: tuple[object, ...] = ()
        self._ordinal = 0
        self._untrimmed_bytes = 0

    def pack(self, tensor: Tensor) -> _Saved:
        saved = _Saved()
        # An output that held its own node would never be freed. Reading `grad_fn` to find out would give the
        # node a Python object, and PyTorch frees a long chain of those by recursion, until the stack is full.
        saved.content = kept = tensor if tensor.is_leaf else tensor.detach()
        saved.version = tensor._version
        # A parameter lives on in any case, and another subclass may have no memory of its own.
        base = tensor if tensor._base is None else tensor._base
        if type(base) is not Tensor or (base.is_leaf and base.requires_grad):
            return saved
        if type(tensor) is not Tensor or (values := tensor.numel()) < _FEWEST_VALUES:
            return saved

        saved.serial = self._serial = self._serial + 1
        # Work on one stream is in order, so a chain stays on the stream of the operations that it serves.
        stream = torch.cuda.current_stream(tensor.device) if tensor.is_cuda else None
        site = self._calling_site(values, stream)
        site.waiting.append(weakref.ref(saved))
        if len(site.waiting) > _TURNS_KEPT_WHOLE and (due := site.waiting.popleft()()) is not None:
            if site.turns_to_skip:
                site.turns_to_skip -= 1
            elif self._compact(due, kept, site, stream):
                site.pause = 0
            else:  # A network's layers have nothing in common, and comparing makes the host wait for a GPU.
                site.turns_to_skip, site.pause = site.pause, min(4 * site.pause + 3, _LONGEST_PAUSE)
        return saved

    def _calling_site(self, values: int, stream: object) -> _Site:
        callers: list[int] = []
        frame = sys._getframe(1).f_back
        for _ in range(_CALLERS):
            if frame is None:
                break
            callers += id(frame.f_code), frame.f_lasti
            frame = frame.f_back
        operation = _nodes_made(), callers
        self._ordinal = (self._ordinal + 1) % _MOST_SAVED_AT_ONCE if operation == self._operation else 0
        self._operation = operation

        key = *callers, self._ordinal, values, stream
        site = self._sites.get(key)
        if site is None:
            if len(self._sites) == _MOST_SITES:  # Sizes that always change would add sites for ever.
                self._sites.clear()
            site = self._sites[key] = _Site()
        return site

    def _compact(self, saved: _Saved, latest: Tensor, site: _Site, stream: object) -> bool:
        tensor = saved.content
        assert isinstance(tensor, Tensor)
        if tensor._version != saved.version or not _is_compactable(tensor):
            return False
        storage = _storage_of(tensor)
        key = storage._cdata, tensor.dtype, stream
        snapshot = self._snapshots.get(key)
        if snapshot and snapshot.serial >= saved.serial and (chain := snapshot.chain()):
            place = snapshot.place  # It was taken since this was saved, and so has the right values.
        elif snapshot and snapshot.site is site:
            return False  # One of the loop's constants, which take turns.
        elif stored := _store(tensor, latest, site):
            chain, place = stored
            self._snapshots[key] = _Snapshot(
                StorageWeakRef(storage), self._serial, site, weakref.ref(chain), place
            )
            if len(self._snapshots) > _MOST_SNAPSHOTS:
                del self._snapshots[next(iter(self._snapshots))]
            if not tensor.is_cuda:
                self._note_freed(storage.nbytes())
        else:
            return False

        layout = tensor.dtype, tuple(tensor.shape), tensor.stride(), int(tensor.storage_offset())
        if site.layout is None or site.layout != layout:  # One copy serves every turn.
            site.layout = layout
        saved.content = _Compacted(chain, place, site.layout)
        return True

    def _note_freed(self, size: int) -> None:
        """glibc fits no aligned block into a hole of its own size, so the holes' pages are given back."""
        self._untrimmed_bytes += size
        if self._untrimmed_bytes > _BYTES_BETWEEN_TRIMS:
            self._untrimmed_bytes = 0
            _tape.trim_heap()


def _store(tensor: Tensor, latest: Tensor, site: _Site) -> tuple[DeltaChain, int] | None:
    """Adds it to the site's chain, or begins another if the latest tensor promises to fit that."""
    if _is_compactable(latest) and _storage_of(latest)._cdata == _storage_of(tensor)._cdata:
        return None  # A constant of the loop, which lives on whatever the tape does.
    words = _words_of(tensor)
    if site.chain and (chain := site.chain()) and (place := chain.append(words)) is not None:
        return chain, place
    if not _is_compactable(latest) or not are_similar(words, _words_of(latest)):
        return None
    chain = DeltaChain(words)
    site.chain = weakref.ref(chain)
    return chain, 0


def _is_compactable(tensor: Tensor) -> bool:
    """Whether a copy of its storage would serve every kernel just the same, and let the original go."""
    if tensor.layout is not torch.strided or tensor.is_nested or tensor.is_quantized:
        return False
    if tensor.is_conj() or tensor.is_neg() or tensor.device.type not in ("cpu", "cuda"):
        return False
    if tensor.is_cuda and torch.cuda.is_current_stream_capturing():
        return False
    storage = _storage_of(tensor)
    address = storage.data_ptr()
    return bool(address != 0 and address % 16 == 0 and storage.nbytes() < MOST_WORDS)


def _words_of(tensor: Tensor) -> Tensor:
    """Its whole storage as integers."""
    values = _storage_of(tensor).nbytes() // tensor.element_size()
    word = torch.int32 if values * tensor.element_size() % 4 == 0 else torch.uint8
    return tensor.as_strided((values,), (1,), 0).view(word)
