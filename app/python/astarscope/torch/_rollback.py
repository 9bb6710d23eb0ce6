"""Undoes what a failed attempt did to a model and to the random generators."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import torch
from torch import nn


def restore_host_generators(undo: ExitStack) -> None:
    """When `undo` closes, the global generators of Python, NumPy and PyTorch's CPU are as they are now."""
    undo.callback(random.setstate, random.getstate())
    undo.callback(np.random.set_state, np.random.get_state())
    undo.callback(torch.set_rng_state, torch.get_rng_state())


@contextmanager
def undone_on_error(model: nn.Module) -> Iterator[None]:
    """Puts back the model's buffers, such as running statistics, and the state of the global generators."""
    with ExitStack() as undo:
        restore_host_generators(undo)
        if torch.cuda.is_initialized():
            undo.callback(torch.cuda.set_rng_state_all, torch.cuda.get_rng_state_all())
        for module in model.modules():
            for name, buffer in module.named_buffers(recurse=False):
                if not nn.parameter.is_lazy(buffer):
                    undo.callback(_restore, module, name, buffer, buffer.detach().clone())
        yield
        undo.pop_all()


@contextmanager
def gradients_added_on_success(model: nn.Module) -> Iterator[None]:
    """Lets gradients collect apart from the earlier ones, since subtracting them again would not be exact."""
    earlier = [(parameter, parameter.grad) for parameter in model.parameters()]
    for parameter, _ in earlier:
        parameter.grad = None
    try:
        yield
    except BaseException:
        for parameter, gradient in earlier:
            parameter.grad = gradient
        raise
    for parameter, gradient in earlier:
        if gradient is not None:
            parameter.grad = gradient if parameter.grad is None else gradient.add_(parameter.grad)


def _restore(module: nn.Module, name: str, buffer: torch.Tensor, values: torch.Tensor) -> None:
    # Through `data`, or autograd would refuse the graphs of earlier chunks, which saved this buffer.
    buffer.data.copy_(values)
    setattr(module, name, buffer)
