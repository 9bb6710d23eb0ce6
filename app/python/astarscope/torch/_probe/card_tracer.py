"""Tells which of a CPU run's tensors would be on the card: those that meet the trained ones."""

import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from itertools import dropwhile
from typing import Any

import torch
from torch import Tensor

from astarscope.torch._tracing.ledger import Block, Numbers
from astarscope.torch._tracing.lines import Line
from astarscope.torch._tracing.operations import Operation, tensors_in
from astarscope.torch._tracing.tracer import Listener, Tracer

_CARD = -1
_PRODUCTS = ("mm", "addmm", "bmm", "baddbmm", "mv", "addmv", "dot", "convolution", "convolution_backward")
_COPY_STRIDED_INPUTS = (
    "upsample",
    "convolution",
    "native_layer_norm",
    "native_group_norm",
    "_softmax",
    "_log_softmax",
    "max_pool",
    "avg_pool",
)

# cuBLAS's workspace comes from PyTorch's allocator. It used to be kept, one for each thread, and is now
# taken for each call. Hopper's is the larger size.
_KEEPS_WORKSPACES = torch.__version__ < "2.16"
_WORKSPACE = 8 * 2**20 + 128 * 2**10 if _KEEPS_WORKSPACES else 32 * 2**20
_LT_WORKSPACE = 2**20

_ATTENTION = "aten::_scaled_dot_product_flash_attention_for_cpu"
_ATTENTION_TILE = 64
_ATTENTION_TILE_BYTES = 4 * _ATTENTION_TILE**2 + 16  # With its lock.


class CardTracer(Tracer):
    def __init__(self, undo: ExitStack, listener: Listener) -> None:
        super().__init__(undo, listener, has_budget=False)
        self.ledger = self.storages.ledger_on(-1)
        self.left_out: set[int] = set()
        """Blocks that the script itself would not have."""
        self.is_in_linear = False
        self.in_place: dict[int, int] = {}
        """Sums that PyTorch would have left in this operand, if nothing else used it and no mode were on."""
        self.columns_of_sums: dict[int, int] = {}
        """See `Trace`."""
        self._group_of: dict[int, int] = {}
        self._is_transferring = False
        self._workspaces: dict[bool, Block | None] = {}

    def is_on_card(self, number: int) -> bool:
        return number not in self.left_out and self._root_of(number) == _CARD

    def events(self) -> Numbers:
        """The ledger's, with those of all blocks that would not be on the card given the size 0."""
        events = self.ledger.events()
        same_as: dict[int, int] = {}
        for row, (_, size, number) in enumerate(events.tolist()):
            if size > 0 and number in self.in_place:
                for after in range(row + 1, min(row + 3, len(events))):
                    if events[after, 1:].tolist() == [-size, self.in_place[number]]:
                        same_as[number] = same_as.get(self.in_place[number], self.in_place[number])
                        events[row, 1] = events[after, 1] = 0
            events[row, 1] *= self.is_on_card(number)
            events[row, 2] = same_as.get(number, number)
        return events

    def holds(self, tensor: Tensor) -> bool:
        block = self.storages.block_of(tensor)
        return block is not None and self.is_on_card(block.number)

    def receive(self, tensor: Tensor) -> None:
        if block := self.storages.block_of(tensor):
            self.put_on_card([block.number])

    def put_on_card(self, numbers: Iterable[int]) -> None:
        self._join([_CARD, *numbers])

    def transfer(self, copy: Callable[[], Tensor]) -> Tensor:
        self._is_transferring = True
        try:
            return copy()
        finally:
            self._is_transferring = False

    def note_operation(self, operation: Operation, tensors: list[Tensor], result: Any) -> None:
        if operation.name.startswith(_ATTENTION):
            self._note_attention(operation, tensors, result)
        else:
            self._note(operation, tensors, result)

    def _note_attention(self, operation: Operation, tensors: list[Tensor], results: list[Tensor]) -> None:
        """A GPU's kernel keeps the heads of a position together, which decides what is copied around it."""
        for result in results:
            if result.ndim == 4:
                result.data = result.transpose(1, 2).contiguous().transpose(1, 2)
        if operation.name == _ATTENTION:
            self._note(operation, tensors, results)
            return
        gradient, query = tensors[:2]
        is_copied = not gradient.transpose(1, 2).is_contiguous()
        copy = self.add_block("a contiguous copy", gradient.nbytes) if is_copied else None
        self._note(operation, tensors, results)
        for size in _scratch_of_attention(gradient, query):
            self._remove([self.add_block("attention's scratch", size)])
        self._remove([copy])

    def _remove(self, blocks: list[Block | None]) -> None:
        for block in filter(None, blocks):
            self.ledger.remove(block)

    def _note(self, operation: Operation, tensors: list[Tensor], result: Any) -> None:
        # A GPU makes a dropout's mask before its result.
        super().note_operation(
            operation, tensors, result[::-1] if operation.name == "aten::native_dropout" else result
        )
        if operation.is_view or self.is_loading or self._is_transferring:
            return
        results = tensors_in(list(result) if isinstance(result, tuple) else [result])
        numbers = [block.number for each in (*tensors, *results) if (block := self.storages.block_of(each))]
        is_trained = torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)
        self._join([*[_CARD] * is_trained, *numbers])
        if numbers and self.is_on_card(numbers[-1]):
            self._correct(operation, tensors, results, numbers)

    def _correct(
        self, operation: Operation, tensors: list[Tensor], results: list[Tensor], numbers: list[int]
    ) -> None:
        """Where a GPU, or a run without a tracer, allocates differently."""
        name, is_backward = operation.name.removeprefix("aten::"), torch._C._current_graph_task_id() != -1
        passing = []
        if name.startswith(_COPY_STRIDED_INPUTS):
            strided = (
                each
                for each in tensors
                if not (each.is_contiguous() or each.is_contiguous(memory_format=torch.channels_last))
            )
            passing += [self.add_block("a contiguous copy", each.nbytes) for each in strided]
        if name in _PRODUCTS and not _KEEPS_WORKSPACES:
            adds_bias = name == "addmm" and tensors[0].ndim == 1
            passing.append(self.add_block("cuBLAS's workspace", _LT_WORKSPACE if adds_bias else _WORKSPACE))
        elif name in _PRODUCTS and is_backward not in self._workspaces:
            self._workspaces[is_backward] = self.add_block("cuBLAS's workspace", _WORKSPACE)
        if (
            name == "sum"
            and _adds_up_rows(tensors[0], results[0])
            and (buffer := self.add_block("a sum's buffer", tensors[0].numel()))
        ):
            self.columns_of_sums[buffer.number] = results[0].numel()
            passing.append(buffer)
        self._remove(passing)
        if name == "add" and (is_backward or self.is_in_linear):
            self.in_place[numbers[-1]] = numbers[0]

    def add_block(self, name: str, size: int) -> Block | None:
        """One that the CPU has no counterpart of."""
        block = self.ledger.add(self.ledger.new_site(Line("", 0, name)), size)
        self.put_on_card([block.number] if block else [])
        return block

    def _join(self, numbers: list[int]) -> None:
        roots = set(map(self._root_of, numbers))
        lowest = min(roots, default=_CARD)
        self._group_of.update(dict.fromkeys(roots - {lowest}, lowest))

    def _root_of(self, number: int) -> int:
        root = number
        while root in self._group_of:
            root = self._group_of[root]
        if root != number:
            self._group_of[number] = root
        return root


def _scratch_of_attention(gradient: Tensor, query: Tensor) -> list[int]:
    """A GPU multiplies a float gradient by the output, and then adds up the query's in tiles of floats."""
    *heads, length, width = query.shape
    tiles = math.prod(heads) * math.ceil(length / _ATTENTION_TILE) * math.ceil(width / _ATTENTION_TILE)
    return [gradient.nbytes] * (gradient.dtype == torch.float32) + [tiles * _ATTENTION_TILE_BYTES]


def _adds_up_rows(values: Tensor, total: Tensor) -> bool:
    """As the gradient of a linear layer's bias does, or that of anything else that a batch shares.

    Autograd keeps the axes that it sums over. Without them, the shapes would not show which those were.
    """
    row = tuple(dropwhile(lambda length: length == 1, total.shape))
    keeps_axes = 0 < len(row) < total.ndim == values.ndim
    return keeps_axes and values.is_contiguous() and values.shape[-len(row) :] == row
