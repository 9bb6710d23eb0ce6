"""Knows the storage behind a tensor, and learns when it is released."""

import itertools
import weakref
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.multiprocessing.reductions import StorageWeakRef

from astarscope.torch._tracing.ledger import Block, Ledger, Site
from astarscope.torch._tracing.lines import UNTRACED

PLAIN_TENSORS = (Tensor, torch.nn.Parameter)
"""A subclass may only wrap other tensors, and have no memory of its own."""


class Storages:
    def __init__(self) -> None:
        self.ledgers: dict[int, Ledger] = {}
        """By a GPU's index, or -1 for the CPU."""
        self._blocks: dict[int, Block] = {}
        probe = torch.empty(0)
        self.needs_polling = probe.untyped_storage() is not probe.untyped_storage()
        """Before PyTorch 2.2, a storage's Python object does not live as long as the storage."""
        self._polls = 0

    def ledger_of(self, tensor: Any) -> Ledger | None:
        if type(tensor) not in PLAIN_TENSORS or tensor.layout is not torch.strided:
            return None
        if tensor.is_cpu:
            return self.ledger_on(-1)
        return self.ledger_on(tensor.get_device()) if tensor.is_cuda else None

    def ledger_on(self, index: int) -> Ledger:
        ledger = self.ledgers.get(index)
        if ledger is None:
            ledger = self.ledgers[index] = Ledger(torch.device("cpu" if index < 0 else f"cuda:{index}"))
            ledger.new_site(UNTRACED)
        return ledger

    def block_of(self, tensor: Any, *, adopt: bool = False) -> Block | None:
        """With `adopt`, a storage that no traced operation made is counted from now on."""
        if type(tensor) not in PLAIN_TENSORS or not torch._C._has_storage(tensor):
            return None
        storage = tensor.untyped_storage()
        block = self._blocks.get(storage._cdata)
        if block is None and adopt and storage.nbytes() > 0 and (ledger := self.ledger_of(tensor)):
            return self.add(storage, ledger, ledger.sites[0], is_new=False)
        return block

    def is_known(self, storage: torch.UntypedStorage) -> bool:
        """One that was resized is forgotten."""
        known = self._blocks.get(storage._cdata)
        if known is not None and known.size != storage.nbytes():
            self._release(storage._cdata)
            return False
        return known is not None

    def add(
        self, storage: torch.UntypedStorage, ledger: Ledger, site: Site, *, is_new: bool = True
    ) -> Block | None:
        block = ledger.add(site, storage.nbytes(), is_new=is_new)
        if block is not None:
            address = storage._cdata
            self._blocks[address] = block
            if self.needs_polling:
                block.watch = StorageWeakRef(storage)
            else:
                block.watch = weakref.ref(storage, partial(self._release, address))
        return block

    def poll(self, *, all_of_them: bool = True) -> None:
        """Most storages die young, so between two operations the older ones are asked only now and then."""
        if not self.needs_polling:
            return
        self._polls += 1
        is_due = all_of_them or 16 * self._polls >= len(self._blocks)
        self._polls *= not is_due
        asked: Any = list(itertools.islice(reversed(self._blocks.items()), None if is_due else 32))
        for address, block in asked:
            if block.watch.expired():
                self._release(address)

    def close(self) -> None:
        for block in self._blocks.values():
            block.watch = None
        self._blocks.clear()

    def _release(self, address: int, _watch: object = None) -> None:
        if (block := self._blocks.pop(address, None)) is not None:
            block.ledger.remove(block)
