"""Follows a program's names to its tensors and their graphs, and keeps none of them."""

import functools
import gc
import sys
import traceback
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from astarscope.torch._tracing.keepers import references
from astarscope.torch._tracing.keepers.graphs import Edge, SavedBlocks, edge_of, nodes_behind
from astarscope.torch._tracing.keepers.references import Path, Step
from astarscope.torch._tracing.ledger import Block, Ledger, Role
from astarscope.torch._tracing.lines import UNLISTED, Line, Origin, is_users, origin_of
from astarscope.torch._tracing.storages import PLAIN_TENSORS, Storages

_MOST_OBJECTS = 1_000_000
_MOST_CHAINS = 8
_CACHED_FUNCTION = type(functools.cache(len))

UNNAMED = "unnamed"
"""The kind of step that leads to tensors which no name reaches. Its name is the line that made them."""


@dataclass(slots=True)
class Holding:
    """All that one path leads to."""

    extent: int = 0
    """What rises in a leak, but not with a larger batch: the tensors, and the length of any chain of them."""
    bytes: int = 0
    graphs: int = 0
    exceptions: int = 0
    made_at: Line = UNLISTED
    """The line of its newest tensor."""

    # Of the path's own object.
    can_grow: bool = False
    """It is no plain object, which has only so many attributes."""
    is_bounded: bool = False
    is_mapping: bool = False
    is_chained: bool = False
    """A tensor whose graph holds an earlier tensor of the same name."""
    is_scalar: bool = False
    cache: Line | None = None
    unnamed_blocks: list[tuple[int, int]] = field(default_factory=list)
    """The ids of their ledgers, and their numbers."""

    def add(self, other: "Holding") -> None:
        self.extent += other.extent
        self.bytes += other.bytes
        self.graphs += other.graphs
        self.exceptions += other.exceptions
        self.made_at = other.made_at if other.made_at.file else self.made_at


@dataclass
class Memory:
    """What one census leaves for the next."""

    edges: dict[Path, Edge] = field(default_factory=dict)
    joined: set[Path] = field(default_factory=set)
    """The tensors that `torch.cat` has made from their own last value."""
    modules: references.Modules = field(default_factory=references.Modules)


def take_census(storages: Storages, own: Ledger, memory: Memory, *, adopts: bool) -> dict[Path, Holding]:
    """The bytes are those on GPUs if `own` is one, and otherwise the CPU's."""
    collects = gc.isenabled()
    gc.disable()  # A collection would run the program's finalisers, and hide its cycles.
    try:
        with torch._C.DisableTorchFunction():
            storages.poll()
            return _Census(storages, own, memory, adopts).take()
    finally:
        if collects:
            gc.enable()


class _Census:
    def __init__(self, storages: Storages, own: Ledger, memory: Memory, adopts: bool) -> None:
        self._storages = storages
        self._kind_of_device = own.device.type
        self._memory = memory
        self._adopts = adopts
        self._reader = references.Reader()
        self._holdings: dict[Path, Holding] = {}
        self._counted: set[Block] = set()
        self._graphs: list[tuple[Edge, Any, Path, bool]] = []
        # The objects are kept until the end, since an id may be used again.
        memory.modules.refresh()
        self._seen = dict(memory.modules.namespaces)

    def take(self) -> dict[Path, Holding]:
        for roots in _roots(self._memory.modules):
            self._walk(roots)
        self._count_graphs()
        self._count_unnamed()
        for path in sorted(self._holdings, key=len, reverse=True):
            if len(path) > 1:
                self._holdings[path[:-1]].add(self._holdings[path])
        return {path: holding for path, holding in self._holdings.items() if holding.extent}

    def _walk(self, roots: list[tuple[Step, object]]) -> None:
        """Breadth first, so that an object belongs to its shortest path."""
        waiting: deque[tuple[Path, bool, object]] = deque(((step,), True, value) for step, value in roots)
        while waiting and len(self._seen) < _MOST_OBJECTS:
            path, is_named, value = waiting.popleft()
            kind = type(value)
            if issubclass(kind, Tensor):
                self._count_tensor(path, is_named, value)
                continue
            if id(value) in self._seen or not gc.is_tracked(value) or _is_ours(kind):
                continue
            self._seen[id(value)] = value
            holding = self._holding_at(path)
            holding.exceptions += issubclass(kind, BaseException)
            if is_named:
                _describe(holding, value)
            for step, child in self._reader.children(value):
                if gc.is_tracked(child):
                    waiting.append(
                        ((*path, step), True, child) if is_named and step else (path, False, child)
                    )

    def _holding_at(self, path: Path) -> Holding:
        return self._holdings.get(path) or self._holdings.setdefault(path, Holding())

    def _count_tensor(self, path: Path, is_named: bool, tensor: Any) -> None:
        holding = self._holding_at(path)
        holding.extent += 1
        node, edge = edge_of(tensor)
        if edge is not None:
            holding.graphs += 1
            self._graphs.append((edge, node, path, is_named))
        if type(tensor) not in PLAIN_TENSORS:
            return
        block = self._storages.block_of(tensor, adopt=self._adopts)
        if block is not None:
            self._count(block, holding)
        if is_named:
            holding.is_scalar = tensor.numel() == 1
            if block is not None and block.site.feeds_itself:
                self._memory.joined.add(path)
            if self._memory.joined and path in self._memory.joined:
                holding.can_grow = True
                holding.extent += tensor.numel()
        if type(tensor) is torch.nn.Parameter and node is None:
            for part, role in ((tensor, Role.PARAMETERS), (tensor.grad, Role.GRADIENTS)):
                if block := self._storages.block_of(part, adopt=self._adopts):
                    block.mark(role)
                    self._count(block, holding)

    def _count(self, block: Block, holding: Holding) -> None:
        if block not in self._counted:
            self._counted.add(block)
            holding.bytes += block.size * (block.ledger.device.type == self._kind_of_device)
            holding.made_at = block.site.line if block.site.line.file else holding.made_at

    def _count_graphs(self) -> None:
        self._graphs.sort(key=lambda graph: graph[0])  # What a later graph shares belongs to the earlier.
        edges: set[Edge] = set()
        seen: set[int] = set()
        nodes_of = [(path, list(nodes_behind(node, seen, edges))) for _, node, path, _ in self._graphs]
        saved = SavedBlocks(self._storages, adopts=self._adopts)
        earlier, self._memory.edges = (
            self._memory.edges,
            {path: edge for edge, _, path, is_named in self._graphs if is_named},
        )

        suspects = [
            (node, path)
            for _, node, path, is_named in self._graphs
            if is_named and earlier.get(path) in edges
        ]
        named = set(self._counted)
        for node, path in suspects[:_MOST_CHAINS]:
            own_edges: set[Edge] = set()
            nodes = list(nodes_behind(node, set(), own_edges))
            if earlier[path] in own_edges:
                holding = self._holdings[path]
                holding.is_chained = holding.can_grow = True
                holding.extent += len(nodes)
                # Two names for one chain each keep all of it.
                blocks = {block for each in nodes for block in saved.of(*each)} - named
                holding.bytes += sum(
                    block.size for block in blocks if block.ledger.device.type == self._kind_of_device
                )
                self._counted |= blocks
        for path, nodes in nodes_of:
            for block in (block for each in nodes for block in saved.of(*each)):
                made_at = self._holdings[path].made_at
                self._count(block, self._holdings[path])
                self._holdings[path].made_at = made_at

    def _count_unnamed(self) -> None:
        for ledger in list(self._storages.ledgers.values()):
            for block in list(ledger.blocks.values()):
                if block not in self._counted and block.site.line.file:
                    holding = self._holding_at((Step(UNNAMED, block.site.line),))
                    holding.extent += 1
                    holding.graphs += block.last_node >= 0
                    holding.can_grow = True
                    holding.unnamed_blocks.append((id(ledger), block.number))
                    self._count(block, holding)


def _roots(modules: references.Modules) -> Iterator[list[tuple[Step, object]]]:
    """The user's own variables, and then those of the libraries that are running."""
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))][::-1]

    def variables(of_user: bool) -> list[tuple[Step, object]]:
        return [
            (Step("variable", name, references.scope_of(frame.f_code)), value)
            for frame in frames
            if is_users(frame) == of_user and origin_of(frame.f_code.co_filename) is not Origin.MACHINERY
            for name, value in references.locals_of(frame).items()
        ]

    yield [
        (Step("variable", name, module), value)
        for module, names in modules.users.items()
        for name, value in list(names.items())
        if not name.startswith(
            "_" if "__builtin__" in names else "__"
        )  # IPython keeps its outputs as _1 and so on.
    ] + variables(of_user=True)
    yield variables(of_user=False)


def _is_ours(kind: type) -> bool:
    module = vars(type)["__module__"].__get__(kind)
    return type(module) is str and module.startswith(
        ("astarscope.torch._tracing", "astarscope.torch._recorder")
    )


def _describe(holding: Holding, value: Any) -> None:
    kind = type(value)
    holding.can_grow = references.length_of(value) is not None
    holding.is_bounded = references.is_bounded(value)
    holding.is_mapping = issubclass(kind, dict)
    if kind is _CACHED_FUNCTION and (code := getattr(vars(value).get("__wrapped__"), "__code__", None)):
        holding.can_grow = True
        holding.cache = Line(code.co_filename, code.co_firstlineno, code.co_name)
