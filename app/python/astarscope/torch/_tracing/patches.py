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
