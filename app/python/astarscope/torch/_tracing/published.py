"""Finds every class with the published search's name and signature, to watch it or stand in for it."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

import torch
from torch import nn
from torch.utils._python_dispatch import _disable_current_modes

from astarscope.torch import _watchers
from astarscope.torch._astar import DifferentiableAstar
from astarscope.torch._passes import run_search
from astarscope.torch._problems import read_problems
from astarscope.torch._tracing.patches import wrap

_MAPS = ["cost_maps", "start_maps", "goal_maps", "obstacles_maps"]


def wrap_searches(undo: ExitStack, around: Callable[..., Any]) -> list[type]:
    """Wraps `forward` in the classes that there are, and in those defined later. The list gains each."""
    found: list[type] = []

    def visit(kind: type) -> None:
        if kind not in found and _is_published(kind):
            found.append(kind)
            wrap(undo, kind, "forward", torch.compiler.disable(around))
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


def search_sparsely(forward: Callable[..., Any], module: nn.Module, *args: Any, **kwargs: Any) -> Any:
    given = _arguments(forward, module, *args, **kwargs)
    keeps_steps = given.get("store_intermediate_results", False)
    return _sparse_twin(module)(*(given[name] for name in _MAPS), keeps_steps)


def report_steps(forward: Callable[..., Any], module: nn.Module, *args: Any, **kwargs: Any) -> None:
    """The sparse engine takes the same steps, so it can tell the recorder what the search will do."""
    # A fork may take inputs or settings that the engine refuses, and then only its map is missing.
    with _disable_current_modes(), suppress(ValueError, TypeError, AttributeError):
        given = _arguments(forward, module, *args, **kwargs)
        problems = read_problems(*(given[name].cpu() for name in _MAPS))
        search = run_search(problems, _sparse_twin(module)._options(*problems.cost.shape[-2:]))
        if detail := _watchers.report_search(search):
            detail.engine = "dense"


def _is_published(kind: type) -> bool:
    forward = vars(kind).get("forward")
    return (
        kind.__name__ == "DifferentiableAstar"
        and not issubclass(kind, DifferentiableAstar)
        and inspect.isfunction(forward)
        and list(inspect.signature(forward).parameters)[1:5] == _MAPS
    )


def _arguments(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
    return inspect.signature(forward).bind(*args, **kwargs).arguments


def _sparse_twin(module: Any) -> DifferentiableAstar:
    return DifferentiableAstar(module.g_ratio, getattr(module, "Tmax", 1.0)).train(module.training)
