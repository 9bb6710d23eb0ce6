"""Notes which line makes each storage, and when it is released."""

import math
import sys
import threading
import weakref
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FrameType
from typing import Any, Protocol

import torch
from torch import Tensor
from torch._C._autograd import _get_sequence_nr as nodes_made
from torch.utils._python_dispatch import TorchDispatchMode, _get_current_dispatch_mode

from astarscope.torch._oom import is_out_of_memory
from astarscope.torch._tracing.lines import Line, line_of, users_frame

MOST_EVENTS = 4_000_000
OVER_BUDGET = "Out of memory under the budget."

_SEVERAL = (tuple, list)
_PLAIN = (Tensor, torch.nn.Parameter)

_aten = torch.ops.aten
_FILLED_BY_SHAPE = {
    factory.default for factory in (_aten.zeros, _aten.ones, _aten.full, _aten.rand, _aten.randn)
}


@dataclass(slots=True)
class Site:
    """One operation at one place in a line. It comes round once with each turn of a loop around it."""

    number: int
    line: Line
    held: int = 0
    builds_graph: bool = False
    nodes: list[int] = field(default_factory=list)
    """How many autograd had made, each time that it allocated in this batch."""


class _Storage(weakref.ref[torch.UntypedStorage]):
    __slots__ = ("identity", "site", "size")
    identity: int
    site: Site
    size: int


class Listener(Protocol):
    def on_refusal(self, error: BaseException, frame: FrameType) -> None: ...
    def on_full_log(self) -> None: ...


class Tracer(TorchDispatchMode):
    """Sees the operations of its own thread and of autograd's. Releases are seen even while it is off."""

    supports_higher_order_operators = True

    def __init__(self, device: torch.device, budget: int | None, listener: Listener) -> None:
        super().__init__()
        probe = torch.empty(0)
        if probe.untyped_storage() is not probe.untyped_storage():
            raise RuntimeError(f"tracing needs a newer PyTorch than {torch.__version__}")
        self.sites: list[Site] = []
        self.log = array("q")
        """A site's number and the change in its bytes, by turns."""
        self.held = 0
        self.operations = 0
        self.is_on = False
        self._device = device
        self._budget = budget
        self._listener = listener
        self._thread = threading.get_ident()
        self._site_at: dict[tuple[object, ...], Site] = {}
        self._storages: dict[int, _Storage] = {}
        # Operations and code are known by their ids, which are far quicker to hash, and so are kept alive.
        self._allocates: dict[int, bool] = {}
        self._identified: list[object] = []
        self._direct_calls: dict[tuple[CodeType, int], Callable[..., Tensor]] = {}
        self._is_on_cpu = device.type == "cpu"

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True  # Otherwise `torch.compile` would not compile.

    def switch(self, on: bool) -> None:
        """Modes are a stack for each thread, so nothing changes inside another mode or thread."""
        may_switch = _get_current_dispatch_mode() is (self if self.is_on else None)
        if on == self.is_on or not may_switch or threading.get_ident() != self._thread:
            return
        self.is_on = on
        if on:
            self.__enter__()
        else:
            self.__exit__(None, None, None)

    def close(self) -> None:
        self.switch(False)
        self._budget = None
        self._storages.clear()

    def line_that_made(self, tensor: Tensor) -> Line | None:
        known = self._storages.get(id(tensor.untyped_storage())) if self._is_traceable(tensor) else None
        return None if known is None else known.site.line

    def on_direct_allocation(self, allocate: Callable[..., Tensor], *args: Any) -> Any:
        """To wrap an allocator that goes around the dispatcher. Each place that calls it is an operation."""
        if not self.is_on:
            return allocate(*args)
        caller = sys._getframe(2)
        operation = self._direct_calls.setdefault((caller.f_code, caller.f_lasti), partial(allocate))
        return self.__torch_dispatch__(operation, (), args)

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        self.operations += 1
        allocates = self._allocates.get(id(func))
        if allocates is None:
            allocates = self._allocates[id(func)] = _may_allocate(func)
            self._identified.append(func)
        if not allocates:
            return func(*args, **kwargs)
        try:
            if self._budget is not None and func in _FILLED_BY_SHAPE:
                self._check_shape(args[0], kwargs)
            result = func(*args, **kwargs)
            for output in result if isinstance(result, _SEVERAL) else (result,):
                if self._is_traceable(output):
                    self._note(output.untyped_storage(), func, args)
        except Exception as error:
            if is_out_of_memory(error):
                self.log.extend((self._site_of(func, args).number, 0))  # It may be the first of a new step.
                self._listener.on_refusal(error, self._frame() or sys._getframe())
            result = output = None  # The traceback keeps this frame.
            raise
        return result

    def _is_traceable(self, tensor: Any) -> bool:
        # A subclass may only wrap other tensors, and have no memory of its own.
        is_plain = type(tensor) in _PLAIN and tensor.layout is torch.strided
        return is_plain and bool(tensor.is_cpu if self._is_on_cpu else tensor.device == self._device)

    def _note(self, storage: torch.UntypedStorage, func: Any, args: Any) -> None:
        size = storage.nbytes()
        known = self._storages.get(id(storage))
        if known is not None and known.size == size:
            return
        if known is not None:  # It was resized.
            self._release(known)
        if size == 0:
            return
        if self._budget is not None:
            self._check_room(size)
        noted = self._storages[id(storage)] = _Storage(storage, self._release)
        noted.identity, noted.site, noted.size = id(storage), self._site_of(func, args), size
        self._change(noted.site, size)
        noted.site.nodes.append(nodes_made())
        if len(self.log) > 2 * MOST_EVENTS:
            self._listener.on_full_log()

    def _release(self, storage: _Storage) -> None:
        if self._storages.pop(storage.identity, None) is not None:
            self._change(storage.site, -storage.size)

    def _change(self, site: Site, size: int) -> None:
        site.held += size
        self.held += size
        self.log.extend((site.number, size))

    def _frame(self) -> FrameType | None:
        # A GPU's backward pass has a thread of its own, while the user's waits in `backward()`.
        return users_frame(sys._getframe(3)) or users_frame(sys._current_frames().get(self._thread))

    def _site_of(self, func: Any, args: Any) -> Site:
        frame, has_grad = self._frame(), torch.is_grad_enabled()
        key = (id(frame.f_code), frame.f_lasti, id(func), has_grad) if frame else (id(func), has_grad)
        site = self._site_at.get(key)
        if site is None:
            site = self._site_at[key] = Site(len(self.sites), line_of(frame), builds_graph=_is_in_function())
            self.sites.append(site)
            self._identified.append(frame and frame.f_code)
        if has_grad and not site.builds_graph:
            site.builds_graph = torch._C._any_requires_grad(*args)
        return site

    def _check_shape(self, shape: list[int], options: dict[str, Any]) -> None:
        """Refuses a huge tensor before its pages are touched."""
        if torch.device(options.get("device") or "cpu").type == self._device.type:
            self._check_room(math.prod(shape) * (options.get("dtype") or torch.get_default_dtype()).itemsize)

    def _check_room(self, size: int) -> None:
        if self._budget is not None and self.held + size > self._budget:
            memory = "host memory" if self._device.type == "cpu" else f"memory on {self._device}"
            raise torch.cuda.OutOfMemoryError(
                f"{OVER_BUDGET} Tried to allocate {size:,} bytes of {memory}, while tensors hold "
                f"{self.held:,} of {self._budget:,}."
            )


def _is_in_function() -> bool:
    """Whether an `autograd.Function`, like a compiled graph, is in its `forward`, where grad is off."""
    return not (torch._C._is_fwd_grad_enabled() or torch.is_inference_mode_enabled())


def _may_allocate(func: object) -> bool:
    """Views and in-place operations do not. `lift_fresh` brings in a tensor that was made from data."""
    schema = getattr(func, "_schema", None)
    if schema is None or schema.name in ("aten::lift_fresh", "aten::resize_", "aten::resize_as_"):
        return True
    if schema.name == "aten::_unsafe_view":  # A view that is not declared as one.
        return False
    has_out = any(argument.is_out for argument in schema.arguments)
    return has_out or any(output.alias_info is None for output in schema.returns)
