"""Finds the storages that autograd's graphs keep alive, without unpacking any."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from torch import Tensor

from astarscope.torch._tracing.ledger import Block
from astarscope.torch._tracing.storages import Storages

Edge = tuple[int, int]
"""A node's sequence number, and which of its outputs is meant."""

_LEAF = 2**63  # The nodes that add to a leaf's gradient have a number above this.


def edge_of(tensor: Tensor) -> tuple[Any, Edge | None]:
    """Through the base class, so that nothing that a subclass overrides is called."""
    try:
        node = _GRAD_FN.__get__(tensor)
    except RuntimeError:  # A view whose base has since been changed in place.
        return None, None
    return node, None if node is None else (node._sequence_nr(), _OUTPUT_NR.__get__(tensor))


_GRAD_FN: Any = Tensor.grad_fn
_OUTPUT_NR: Any = Tensor.output_nr


def nodes_behind(root: Any, seen: set[int], edges: set[Edge] | None = None) -> Iterator[tuple[int, Any]]:
    """Those that are not in `seen`, which gains them. `edges` gains all that they lead along."""
    waiting = [(root._sequence_nr(), root)]
    while waiting:
        number, node = waiting.pop()
        if number in seen:
            continue
        seen.add(number)
        yield number, node
        for earlier, output in node.next_functions:
            if earlier is not None and (own := earlier._sequence_nr()) < _LEAF:
                waiting.append((own, earlier))
                if edges is not None:
                    edges.add((own, output))


class SavedBlocks:
    """A node may have saved what the tracer saw it make or read. Newer versions of PyTorch also tell."""

    def __init__(self, storages: Storages, *, adopts: bool) -> None:
        self._storages = storages
        self._adopts = adopts
        self._near: defaultdict[int, list[Block]] = defaultdict(list)
        for ledger in list(storages.ledgers.values()):
            for block in list(ledger.blocks.values()):
                for node in {block.first_node, block.last_node}:
                    self._near[node].append(block)

    def of(self, number: int, node: Any) -> Iterator[Block]:
        yield from self._near.get(number, ())
        kind: type = type(node)
        for name in _saved_names(kind) if self._adopts else ():
            try:
                saved = getattr(node, name)
            except RuntimeError:  # A backward pass has freed them.
                continue
            for each in saved if isinstance(saved, tuple) else (saved,):
                if block := self._storages.block_of(getattr(each, "data", None), adopt=True):
                    yield block


@cache
def _saved_names(kind: type) -> list[str]:
    return [name for name in dir(kind) if name.startswith("_raw_saved_")]
