"""Wraps other packages' functions for a while."""

import functools
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor


def wrap(undo: ExitStack, owner: object, name: str, around: Callable[..., Any]) -> None:
    """Until `undo` closes, calls go to `around`, with the original before their arguments."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return around(original, *args, **kwargs)

    setattr(owner, name, wrapped)
    undo.callback(setattr, owner, name, original)


def watch_losses(undo: ExitStack, see: Callable[[Tensor], None]) -> None:
    """A loss is any single number on which `backward` is called."""

    def backward(original: Callable[..., None], tensors: object, *args: Any, **kwargs: Any) -> None:
        if isinstance(tensors, Tensor) and tensors.numel() == 1:
            see(tensors)
        original(tensors, *args, **kwargs)

    wrap(undo, torch.autograd, "backward", backward)


def watch_inductor(undo: ExitStack, around: Callable[..., Any]) -> None:
    """The code that Inductor generates looks these allocators up when it is loaded."""
    for name in ("_empty_strided_cpu", "_empty_strided_cuda"):
        if hasattr(torch._C._dynamo.guards, name):
            wrap(undo, torch._C._dynamo.guards, name, around)


def hold_process_group(undo: ExitStack) -> list[object]:
    """Gives a list that holds the latest default group, so that no model is the last to let go of it.

    `DistributedDataParallel` would wait for Gloo's threads with the GIL held, while they wait for the GIL.
    A program alone escapes that, as `torch.distributed.nn` holds any group that is older than its import.
    Tracing imports that module first.
    """
    held: list[object] = []

    def begin(original: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        held.clear()  # The last group's store may have the port that this one wants.
        original(*args, **kwargs)
        held.append(torch.distributed.group.WORLD)

    if torch.distributed.is_available():
        wrap(undo, torch.distributed, "init_process_group", begin)
    return held
