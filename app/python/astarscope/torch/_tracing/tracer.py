"""Sees each operation, and tells the ledgers which line made its results."""

import math
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from types import CodeType, FrameType
from typing import Any, Protocol

import torch
from torch import Tensor
from torch._C._autograd import _get_sequence_nr as nodes_made
from torch.utils._python_dispatch import TorchDispatchMode, _get_current_dispatch_mode

from astarscope._imports import when_imported
from astarscope._profiler import format_bytes, parse_bytes
from astarscope.torch._oom import OutOfMemoryError, is_out_of_memory, request_in
from astarscope.torch._tracing import ledger as ledgers
from astarscope.torch._tracing.ledger import Block, Ledger, Role, Site
from astarscope.torch._tracing.lines import frames_behind, line_of
from astarscope.torch._tracing.operations import Caller, Operation, describe, tensors_in
from astarscope.torch._tracing.storages import Storages

OVER_BUDGET = "Out of memory under the budget."

_SEVERAL = (tuple, list)
_aten = torch.ops.aten
_FILLED_BY_SHAPE = {
    factory.default for factory in (_aten.zeros, _aten.ones, _aten.full, _aten.rand, _aten.randn)
}


class Listener(Protocol):
    def on_refusal(self, error: BaseException, ledger: Ledger, frame: FrameType) -> None: ...
    def on_full_log(self, ledger: Ledger) -> None: ...
    def on_alarm(self) -> None: ...
    def on_failure(self, error: Exception) -> None: ...
    def budget_of(self, ledger: Ledger, *, builds_graph: bool) -> int | None: ...


class Tracer(TorchDispatchMode):
    """Sees the operations of its own thread and of autograd's. Releases are seen even while it is off."""

    supports_higher_order_operators = True

    def __init__(self, undo: ExitStack, listener: Listener, *, has_budget: bool) -> None:
        super().__init__()
        self._caller = Caller()
        self.storages = Storages()
        self.operations = 0
        self.is_on = False
        self.is_loading = False
        """A data loader is at work, so its data set is not the device's to count."""
        self.alarm: tuple[Ledger, int] | None = None
        """The listener is told when that ledger holds more than this."""
        self.thread = threading.get_ident()
        self._listener = listener
        self._has_budget = has_budget
        self._is_broken = False
        self._operations: dict[int, Operation] = {}
        self._site_at: dict[tuple[object, ...], Site] = {}
        self._codes: list[CodeType] = []
        self._direct_calls: dict[tuple[CodeType, int], Callable[..., Tensor]] = {}
        # PyTorch would load its compiler to keep that out of here, which changes a program's environment.
        kind: Any = type(self)
        kind.__torch_dispatch__ = kind.dispatch
        when_imported(
            undo,
            "torch._dynamo",
            lambda: setattr(kind, "__torch_dispatch__", torch._dynamo.disable(kind.dispatch)),
        )
        undo.callback(self.close)

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True  # Otherwise `torch.compile` would not compile.

    def switch(self, on: bool) -> None:
        """Modes are a stack for each thread, so nothing changes inside another mode or thread."""
        on &= not self._is_broken
        may_switch = _get_current_dispatch_mode() is (self if self.is_on else None)
        if on == self.is_on or not may_switch or threading.get_ident() != self.thread:
            return
        self.is_on = on
        if on:
            self.__enter__()
        else:
            self.__exit__(None, None, None)

    def close(self) -> None:
        self._is_broken = True
        self.switch(False)
        self.storages.close()

    def on_direct_allocation(self, allocate: Callable[..., Tensor], *args: Any) -> Any:
        """To wrap an allocator that goes around the dispatcher. Each place that calls it is an operation."""
        if not self.is_on:
            return allocate(*args)
        caller = sys._getframe(2)
        operation = self._direct_calls.setdefault((caller.f_code, caller.f_lasti), partial(allocate))
        return self.__torch_dispatch__(operation, (), args)

    def dispatch(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self.operations += 1
        operation = self._operations.get(id(func)) or self._operations.setdefault(id(func), describe(func))
        tensors = tensors_in(args)
        result = None
        try:
            if self._has_budget and func in _FILLED_BY_SHAPE and not self._is_broken:
                self._check_shape(operation, args[0], kwargs or {})
            result = self._caller.call(operation, tensors, args, kwargs or {})
            if not self._is_broken:
                self._note_safely(operation, tensors, result)
        except Exception as error:
            result = None  # The traceback keeps this frame.
            if not self._is_broken and is_out_of_memory(error):
                self._note_refusal(error, operation, tensors)
            raise
        return result

    def note_operation(self, operation: Operation, tensors: list[Tensor], result: Any) -> None:
        storages = self.storages
        if operation.is_view:
            if (
                tensors
                and type(tensors[0]) is torch.nn.Parameter
                and (block := storages.block_of(tensors[0], adopt=True))
            ):
                block.mark(Role.PARAMETERS)
            return
        storages.poll(all_of_them=False)
        builds_graph = (
            any(tensor.requires_grad for tensor in tensors) if torch.is_grad_enabled() else _is_in_function()
        )
        read = [
            block
            for tensor in tensors
            if (block := storages.block_of(tensor) or self._adopt(tensor, operation))
        ]
        made = []
        for output in (
            (result if isinstance(result, _SEVERAL) else (result,)) if operation.may_allocate else ()
        ):
            if (ledger := storages.ledger_of(output)) and (
                block := self._add(output, ledger, operation, builds_graph)
            ):
                made.append(block)
        if builds_graph:
            node = nodes_made() - 1
            for block in (*read, *made):
                block.last_node = node
                if block.first_node < 0:
                    block.first_node = node
        if made:
            self._relate(made[0], read, tensors)

    def _note_safely(self, operation: Operation, tensors: list[Tensor], result: Any) -> None:
        try:
            self.note_operation(operation, tensors, result)
        except Exception as error:
            if is_out_of_memory(error):
                traceback.clear_frames(error.__traceback__)  # They hold the result that was refused.
                result = None
                raise error.with_traceback(None) from None
            self._is_broken = True
            self._listener.on_failure(error)

    def _adopt(self, tensor: Tensor, operation: Operation) -> Block | None:
        ledger = None if self.is_loading else self.storages.ledger_of(tensor)
        if ledger is None or self._site_of(ledger, operation).is_in_import:
            return None
        return self.storages.block_of(tensor, adopt=True)

    def _add(self, output: Tensor, ledger: Ledger, operation: Operation, builds_graph: bool) -> Block | None:
        storage = output.untyped_storage()
        if self.storages.is_known(storage) or storage.nbytes() == 0:
            return None
        site = self._site_of(ledger, operation)
        if site.is_in_import:
            return None
        site.builds_graph |= builds_graph
        self._apply_budget(ledger, builds_graph)
        block = self.storages.add(storage, ledger, site)
        if block is None:
            self.storages.poll()
            block = self.storages.add(storage, ledger, site)
        if block is None:
            raise self._over_budget(ledger, storage.nbytes())
        site.nodes.append(nodes_made())
        if len(ledger.log) > 3 * ledgers.MOST_EVENTS:
            self._listener.on_full_log(ledger)
        if self.alarm and self.alarm[0].held > self.alarm[1] and threading.get_ident() == self.thread:
            self._listener.on_alarm()
        return block

    def _relate(self, made: Block, read: list[Block], tensors: list[Tensor]) -> None:
        site = made.site
        for tensor in tensors:
            if type(tensor) is torch.nn.Parameter and (block := self.storages.block_of(tensor)):
                block.mark(Role.PARAMETERS)
                if len(site.parameters) < 1000:
                    site.parameters.add(block.number)
        if site.operation == "aten::cat":
            site.feeds_itself |= any(block.site is site for block in read)
        elif (
            site.operation == "aten::_to_copy"
            and read
            and read[0].ledger.roles[read[0].number] == Role.INPUTS
        ):
            made.mark(Role.INPUTS)

    def _frames(self) -> tuple[FrameType | None, FrameType | None]:
        # A GPU's backward pass has a thread of its own, while the user's waits in `backward()`.
        found = frames_behind(sys._getframe(3))
        return found if found[0] else frames_behind(sys._current_frames().get(self.thread))

    def _site_of(self, ledger: Ledger, operation: Operation) -> Site:
        inner, users = self._frames()
        place = (id(inner.f_code), inner.f_lasti, id(users.f_code), users.f_lasti) if inner and users else ()
        key = (id(ledger), id(operation.function), torch.is_grad_enabled(), place)
        site = self._site_at.get(key)
        if site is None:
            site = self._site_at[key] = ledger.new_site(line_of(users), operation.name)
            self._codes += [frame.f_code for frame in (inner, users) if frame]  # They are known by their ids.
            # A frame that lists itself is a cycle, which would keep the operation's tensors alive.
            stack = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
            files = [frame.f_code.co_filename for frame in stack]
            site.is_checkpointed = any(file.endswith("torch/utils/checkpoint.py") for file in files)
            inside = files[: stack.index(users)] if users in stack else []
            site.is_in_import = any(file.startswith("<frozen importlib") for file in inside)
        return site

    def _apply_budget(self, ledger: Ledger, builds_graph: bool) -> None:
        if self._has_budget and ledger.card is None:
            budget = self._listener.budget_of(ledger, builds_graph=builds_graph)
            if budget is not None:
                ledger.limit_to(budget)

    def _check_shape(self, operation: Operation, shape: list[int], options: dict[str, Any]) -> None:
        """Refuses a huge tensor before its pages are touched."""
        if torch.device(options.get("device") or "cpu").type != "cpu":
            return
        ledger = self.storages.ledger_on(-1)
        size = math.prod(shape) * (options.get("dtype") or torch.get_default_dtype()).itemsize
        if size > (self._listener.budget_of(ledger, builds_graph=ledger.card is not None) or size):
            raise self._over_budget(ledger, size)

    def _over_budget(self, ledger: Ledger, size: int) -> RuntimeError:
        memory = "host memory" if ledger.device.type == "cpu" else f"memory on {ledger.device}"
        budget = self._listener.budget_of(ledger, builds_graph=True) or 0
        reserved = ledger.card.reserved if ledger.card else 0
        error = OutOfMemoryError(
            f"{OVER_BUDGET} Tried to allocate {format_bytes(size)} of {memory}. "
            f"Of {format_bytes(budget)}, tensors hold {format_bytes(ledger.held)}, "
            f"and {format_bytes(reserved)} is reserved."
        )
        vars(error).update(refused=(ledger.device.index if ledger.device.type == "cuda" else -1, size))
        return error

    def _note_refusal(self, error: Exception, operation: Operation, tensors: list[Tensor]) -> None:
        index, size = vars(error).pop("refused", None) or _refusal_in(error, tensors)
        ledger = self.storages.ledger_on(index)
        ledger.note_refusal(self._site_of(ledger, operation), size)
        self._listener.on_refusal(error, ledger, self._frames()[1] or sys._getframe())


def _is_in_function() -> bool:
    """Whether an `autograd.Function`, like a compiled graph, is in its `forward`, where grad is off."""
    return not (torch._C._is_fwd_grad_enabled() or torch.is_inference_mode_enabled())


def _refusal_in(error: Exception, tensors: list[Tensor]) -> tuple[int, int]:
    """The device's index, and the size of the request as far as the message tells it."""
    request = request_in(str(error))
    size = parse_bytes(request) if request else 0
    if "DefaultCPUAllocator" in str(error) or not torch.cuda.is_initialized():
        return -1, size
    _, _, after = str(error).partition("GPU ")
    if after[:1].isdigit():
        return int(after.split()[0].rstrip(";")), size
    return next(
        (tensor.get_device() for tensor in tensors if tensor.is_cuda), torch.cuda.current_device()
    ), size
