"""Finds every class with the published search's name and signature, to watch it or stand in for it."""

import inspect
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import ExitStack, nullcontext, suppress
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from torch.utils._python_dispatch import _disable_current_modes

from astarscope.torch import _watchers
from astarscope.torch._astar import DifferentiableAstar
from astarscope.torch._compact_tape import compact_tape
from astarscope.torch._oom import is_out_of_memory
from astarscope.torch._tracing.patches import wrap
from astarscope.torch._tracing.search_call import KEEPS_STEPS, MAPS, SearchCall
from astarscope.torch._tracing.search_check import CHECKING_THREAD, Finding, check_search, search_of


def watch_searches(
    undo: ExitStack, *, replace: bool, is_tracing: Callable[[], bool], report: Callable[[str, str], None]
) -> None:
    """Checks each class against the sparse engine, and calls `report(used, difference)` with what is new.

    With `replace`, a class that passes gives way to the engine ("sparse"), and any other gets the compact
    tape ("compact"). Without it, every class runs as it is ("own").
    """
    wrap_searches(undo, _SearchWatcher(replace, is_tracing, report).around)


class _SearchWatcher:
    def __init__(
        self, replace: bool, is_tracing: Callable[[], bool], report: Callable[[str, str], None]
    ) -> None:
        self._replace = replace
        self._is_tracing = is_tracing
        self._report = report
        self._findings: dict[Hashable, Finding] = {}
        self._differing: WeakKeyDictionary[nn.Module, Finding] = WeakKeyDictionary()
        """A module that differed once is not checked again, for it may anneal a setting at every batch."""
        self._reported: set[tuple[str, bool]] = set()
        self._inside = threading.local()

    def around(self, forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        # One such class may call another, and is then checked and kept as a whole.
        is_inner = vars(self._inside) or threading.current_thread().name.startswith(CHECKING_THREAD)
        call = (
            None
            if is_inner or not (self._replace or torch.is_grad_enabled())
            else _read(forward, args, kwargs)
        )
        if call is None:
            return forward(*args, **kwargs)
        difference, form = self._finding_for(call)
        self._announce(call, difference)
        if self._replace and form is not None:
            return form.filled_from(call.twin()(*call.maps, call.others.get(KEEPS_STEPS, False)))

        shows_map = not difference and self._is_tracing()
        self._inside.search = True
        try:
            with compact_tape() if self._replace else nullcontext():
                output = forward(*args, **kwargs)
        except Exception as error:
            if shows_map and is_out_of_memory(error):
                _report_steps(call, None)
            raise
        finally:
            del self._inside.search
        if shows_map and form is not None:
            _report_steps(call, form.histories_in(output))
        return output

    def _finding_for(self, call: SearchCall) -> Finding:
        if call.module in self._differing:
            return self._differing[call.module]
        try:
            with _disable_current_modes():
                settings = call.settings()
        except Exception as error:  # An attribute may be anything, and may lead back to the module.
            return Finding.of_failure(error)
        if settings not in self._findings:
            self._findings[settings] = check_search(call)
        finding = self._findings[settings]
        if finding.difference:
            self._differing[call.module] = finding
        return finding

    def _announce(self, call: SearchCall, difference: str) -> None:
        """Searches without a gradient, as in a validation, speak only while no other has."""
        news = difference, torch.is_grad_enabled() and call.maps[0].requires_grad
        if news in self._reported:
            return
        if self._replace and difference and all(difference != told for told, _ in self._reported):
            name = f"{type(call.module).__module__}.{type(call.module).__qualname__}"
            print(f"astarscope: {name} stays, with the compact tape, because {difference}.", file=sys.stderr)
        if news[1] or not self._reported:
            self._report("own" if not self._replace else "compact" if difference else "sparse", difference)
        self._reported.add(news)


def _read(forward: Callable[..., Any], args: Any, kwargs: Any) -> SearchCall | None:
    """None if the arguments do not fit, which the class itself had better say."""
    with suppress(TypeError):
        return SearchCall.of(forward, *args, **kwargs)
    return None


def _report_steps(call: SearchCall, histories: Tensor | None) -> None:
    """Gives the recorder the engine's steps, if the class visited those same cells or ran out on its way."""
    # The engine may refuse a later batch, or find no room either, and then only the map is missing.
    with _disable_current_modes(), suppress(ValueError, MemoryError, RuntimeError):
        search = search_of(call)
        longest = search.steps.index(max(search.steps))
        agrees = histories is None or torch.equal(
            histories.detach()[longest, 0].cpu() > 0.5, search.histories[longest].bool()
        )
        if agrees and (kept := _watchers.report_search(search)):
            kept.engine = "dense"


def wrap_searches(undo: ExitStack, around: Callable[..., Any]) -> list[type]:
    """Wraps `forward` in the classes that there are, and in those defined later. The list gains each."""
    found: list[type] = []

    def uncompiled(*args: Any, **kwargs: Any) -> Any:
        compiler = sys.modules.get("torch._dynamo")  # Only the script may load it.
        return (compiler.disable(around) if compiler else around)(*args, **kwargs)

    def visit(kind: type) -> None:
        if kind not in found and _is_published(kind):
            found.append(kind)
            wrap(undo, kind, "forward", uncompiled)
        for derived in type.__subclasses__(kind):
            visit(derived)

    def on_subclass(kind: Any, /, **options: Any) -> None:
        (earlier.__get__(None, kind) if earlier else super(nn.Module, kind).__init_subclass__)(**options)
        visit(kind)

    visit(nn.Module)
    hook = "__init_subclass__"
    earlier = vars(nn.Module).get(hook)
    setattr(nn.Module, hook, classmethod(on_subclass))
    undo.callback(lambda: setattr(nn.Module, hook, earlier) if earlier else delattr(nn.Module, hook))
    return found


def _is_published(kind: type) -> bool:
    forward = vars(kind).get("forward")
    return (
        kind.__name__ == "DifferentiableAstar"
        and not issubclass(kind, DifferentiableAstar)
        and inspect.isfunction(forward)
        and list(inspect.signature(forward).parameters)[1:5] == MAPS
    )
