"""One device's storages: which site made each, what it is for, and when it was released."""

from array import array
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import torch
from numpy.typing import NDArray

from astarscope import _profiler
from astarscope._run_file import Record
from astarscope.torch._tracing.lines import Line

Numbers = NDArray[np.int64]

MOST_EVENTS = 4_000_000


class Role(IntEnum):
    TEMPORARIES = 0
    SAVED_FOR_BACKWARD = 1
    INPUTS = 2
    PARAMETERS = 3
    GRADIENTS = 4
    OPTIMISER_STATE = 5


@dataclass(slots=True)
class Site:
    """One operation at one place in a line. It comes round once with each turn of a loop around it."""

    number: int
    line: Line
    operation: str = ""
    held: int = 0
    builds_graph: bool = False
    is_checkpointed: bool = False
    is_in_import: bool = False
    """Of a library. What that makes is part of the process, until an operation reads it."""
    feeds_itself: bool = False
    """It joins something to its own last result."""
    parameters: set[int] = field(default_factory=set)
    """A loop uses the same ones at each turn, and a network's layers do not."""
    nodes: list[int] = field(default_factory=list)
    """How many autograd had made, each time that it allocated in this batch."""


@dataclass(slots=True, eq=False)
class Block:
    """A living storage."""

    ledger: "Ledger"
    number: int
    size: int
    site: Site
    first_node: int = -1
    last_node: int = -1
    """The sequence numbers of autograd's nodes that made or read it. One of them may have saved it."""
    watch: object = None
    """A weak reference to the storage."""

    def mark(self, role: Role) -> None:
        self.ledger.roles[self.number] = role


class Ledger:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.sites: list[Site] = []
        self.blocks: dict[int, Block] = {}
        self.roles = bytearray()
        """By the blocks' numbers."""
        self.held = 0
        self.log = array("q")
        """A site's number, the change in its bytes and the block's number, by turns."""
        self.card: _profiler.Card | None = None
        self.adopted: list[tuple[int, int]] = []
        """The numbers and sizes of the blocks that count from the log's beginning."""
        self._history: list[Numbers] = []
        self._capacity = (0, 0, 0)

    def new_site(self, line: Line, operation: str = "") -> Site:
        self.sites.append(Site(len(self.sites), line, operation))
        return self.sites[-1]

    def limit_to(self, budget: int) -> None:
        self.card = _profiler.Card(budget)
        for block in list(self.blocks.values()):
            self.card.allocate(block.number, block.size)

    def add(self, site: Site, size: int, *, is_new: bool = True) -> Block | None:
        """Gives None if the card has no room. A block that is not new counts from the log's beginning."""
        number = len(self.roles)
        if self.card is not None and not self.card.allocate(number, size) and is_new:
            return None
        self.roles.append(Role.TEMPORARIES)
        block = self.blocks[number] = Block(self, number, size, site)
        site.held += size
        self.held += size
        if is_new:
            self.log.extend((site.number, size, number))
        else:
            self.adopted.append((number, size))
        return block

    def remove(self, block: Block) -> None:
        del self.blocks[block.number]
        block.watch = None  # Its callback refers to the block.
        block.site.held -= block.size
        self.held -= block.size
        self.log.extend((block.site.number, -block.size, block.number))
        if self.card is not None:
            self.card.free(block.number)

    def note_refusal(self, site: Site, size: int) -> None:
        self.log.extend((site.number, 0, -size))  # It may be the first event of a new step.

    def mark_saved(self) -> None:
        for block in list(self.blocks.values()):
            if block.last_node >= 0 and self.roles[block.number] == Role.TEMPORARIES:
                block.mark(Role.SAVED_FOR_BACKWARD)

    def events(self) -> Numbers:
        # The slice is a copy, since an array that lends its buffer cannot grow when a tensor is released.
        return np.frombuffer(self.log[:], dtype=np.int64).reshape(-1, 3)

    def roles_before(self, later: Numbers) -> Record:
        """The bytes of each role, before the events that the log ends with."""
        roles = np.frombuffer(bytes(self.roles), np.uint8)
        living = np.array(
            [(block.number, block.size) for block in list(self.blocks.values())], np.int64
        ).reshape(-1, 2)
        later = later[later[:, 1] != 0]
        numbers, sizes = np.r_[living[:, 0], later[:, 2]], np.r_[living[:, 1], -later[:, 1]]
        sums = np.bincount(roles[numbers], sizes, len(Role))
        return {role.name.lower(): max(int(sums[role]), 0) for role in Role}

    def forget(self, events: Numbers) -> None:
        """Takes these off the log's front. They are kept for `capacity`, until there are too many."""
        del self.log[: events.size]
        self._history.append(self._requests_in(events))
        self.adopted.clear()
        if sum(map(len, self._history)) > MOST_EVENTS:
            self.capacity()
            self._history.clear()
            self.adopted = [(block.number, block.size) for block in list(self.blocks.values())]

    def capacity(self) -> Record:
        """What a card would need for all that was traced."""
        replayed = _profiler.capacity(self._requests())
        reserved, least, expandable = map(max, self._capacity, replayed)
        self._capacity = reserved, least, expandable
        return {"peak_reserved_bytes": reserved, "least_bytes": least, "least_expandable_bytes": expandable}

    def least_if_expandable(self) -> int:
        return _profiler.peak_mapped(self._requests())

    def _requests(self) -> Numbers:
        return np.concatenate([*self._history, self._requests_in(self.events())])

    def _requests_in(self, events: Numbers) -> Numbers:
        requests = events[:, [2, 1]]
        # A refused request is replayed as one that is granted and given back.
        for row in np.flatnonzero(requests[:, 1] == 0)[::-1]:
            size = -requests[row, 0]
            requests = np.concatenate(
                [requests[:row], [[-1, size], [-1, -size]] if size else requests[:0], requests[row + 1 :]]
            )
        return np.concatenate([np.array(self.adopted, np.int64).reshape(-1, 2), requests])
