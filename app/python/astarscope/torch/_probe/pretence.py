"""Lets a script that is written for a GPU run on the CPU, and allocate there as it would on the GPU."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.optim.optimizer import register_optimizer_step_pre_hook
from torch.overrides import TorchFunctionMode

from astarscope._imports import when_imported
from astarscope.torch._tracing.lines import is_users
from astarscope.torch._tracing.patches import wrap

_CUDA_ANSWERS = {
    "is_available": True,
    "is_bf16_supported": True,
    "device_count": 1,
    "current_device": 0,
    "get_device_name": "a card that AstarScope pretends",
    "set_device": None,
    "synchronize": None,
    "reset_peak_memory_stats": None,
}


class Card(Protocol):
    def holds(self, tensor: Tensor) -> bool: ...
    def receive(self, tensor: Tensor) -> None: ...
    def transfer(self, copy: Callable[[], Tensor]) -> Tensor:
        """The copy is on the other side from its original."""


def pretend(undo: ExitStack, card: Card) -> None:
    undo.enter_context(_Devices(card))
    undo.enter_context(register_optimizer_step_pre_hook(_use_foreach))
    for name, answer in _CUDA_ANSWERS.items():
        wrap(undo, torch.cuda, name, partial(_answer_the_user, answer))
    wrap(undo, torch.autocast, "__init__", _autocast_on_cpu)
    wrap(
        undo,
        torch,
        "load",
        lambda load, file, _to=None, *rest, map_location=None, **named: load(file, "cpu", *rest, **named),
    )
    wrap(undo, torch._VF, "dropout", _drop_with_a_mask)
    wrap(undo, torch.nn.functional, "scaled_dot_product_attention", _attend_in_blocks)
    for module in ("lightning.pytorch.trainer.trainer", "pytorch_lightning.trainer.trainer"):
        when_imported(undo, module, partial(_keep_lightning_on_cpu, undo, module))


class _Devices(TorchFunctionMode):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self._card = card

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func is Tensor.cuda:
            return self._upload(args[0], None, {})
        if func is Tensor.cpu and self._card.holds(args[0]):
            return self._card.transfer(args[0].clone)
        if func is Tensor.pin_memory:
            return args[0]
        if func is Tensor.to and not isinstance([*args, None][1], Tensor):
            others = {name: value for name, value in kwargs.items() if name != "copy"}
            device, dtype, _, layout = torch._C._nn._parse_to(
                *_with_cpu(args[1:]), **others | _cpu_in(others)
            )
            if device is not None and device.type == "cpu":
                return self._upload(args[0], dtype, {"memory_format": layout} if layout else {})
        result = func(*args, **kwargs | _cpu_in(kwargs))
        if _cpu_in(kwargs) and isinstance(result, Tensor):
            self._card.receive(result)
        return result

    def _upload(self, tensor: Tensor, dtype: torch.dtype | None, options: dict[str, Any]) -> Tensor:
        """Whether the copy is on the card shows later, from what it is used with."""
        if self._card.holds(tensor):
            return tensor.to(dtype=dtype, **options)
        return self._card.transfer(lambda: tensor.to(dtype=dtype, copy=True, **options))


def _is_cuda(device: object) -> bool:
    return type(device) is int or (
        isinstance(device, str | torch.device) and torch.device(device).type == "cuda"
    )


def _with_cpu(args: tuple[Any, ...]) -> tuple[Any, ...]:
    return ("cpu", *args[1:]) if args and _is_cuda(args[0]) else args


def _cpu_in(kwargs: dict[str, Any]) -> dict[str, Any]:
    return {"device": "cpu"} if _is_cuda(kwargs.get("device")) else {}


def _answer_the_user(answer: object, original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A library would go on to ask for what only a real card has."""
    return answer if is_users(sys._getframe(2)) else original(*args, **kwargs)


def _use_foreach(optimiser: torch.optim.Optimizer, *_: object) -> None:
    for group in optimiser.param_groups:
        if group.get("foreach", False) is None and not group.get("fused"):
            group["foreach"] = True


def _autocast_on_cpu(
    begin: Callable[..., None], self: Any, device_type: str, dtype: Any = None, *args: Any, **kwargs: Any
) -> None:
    begin(self, "cpu", torch.bfloat16 if device_type == "cuda" else dtype, *args, **kwargs)


def _drop_with_a_mask(drop: Callable[..., Tensor], values: Tensor, p: float, training: bool) -> Tensor:
    """The CPU's dropout saves a float for each value, and a GPU's one byte."""
    return torch.native_dropout(values, p, True)[0] if training and 0 < p < 1 else drop(values, p, training)


def _attend_in_blocks(attend: Callable[..., Tensor], *args: Any, **kwargs: Any) -> Tensor:
    """The CPU's kernel that saves no matrix of weights cannot drop any, and a GPU's can."""
    kwargs.pop("dropout_p", None)
    return attend(*args[:4], *[0.0] * (len(args) > 4), *args[5:], **kwargs)


def _keep_lightning_on_cpu(undo: ExitStack, module: str) -> None:
    def begin(original: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        # Validation's last batch is short by an amount that follows no rule in the number.
        original(*args, **kwargs | {"accelerator": "cpu", "devices": 1, "num_sanity_val_steps": 0})

    wrap(undo, sys.modules[module].Trainer, "__init__", begin)
