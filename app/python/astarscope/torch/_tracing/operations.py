"""What the tracer knows of an operation, and how it calls one so that the result is as without a tracer."""

import weakref
from typing import Any, NamedTuple

import torch
from torch import Tensor

from astarscope.torch._tracing.storages import PLAIN_TENSORS

# What is used around the program's own operations, where a failure would be the program's.
_PRIVATE_NEEDS = (
    "_RestorePythonTLSSnapshot",
    "_current_graph_task_id",
    "_dispatch_has_kernel",
    "_dispatch_has_kernel_for_dispatch_key",
    "_dispatch_tls_is_dispatch_key_excluded",
    "_dispatch_tls_set_dispatch_key_excluded",
)

# Under any dispatch mode, their backward passes use other formulas, or leave out a check.
_SHY_OF_MODES = {
    f"aten::{name}"
    for name in ("prod", "cumprod", "linalg_eig", "_linalg_eigh", "_linalg_svd", "_linalg_det")
}

# Their kernels call operations that autocast changes.
_CAST_INSIDE = {
    f"aten::{name}"
    for name in (
        "linalg_pinv",
        "_trilinear",
        "_sparse_addmm",
        "_transformer_encoder_layer_fwd",
        "_native_multi_head_attention",
    )
}


class Operation(NamedTuple):
    function: Any
    """Kept alive, since it is known by its id."""
    name: str = ""
    is_view: bool = False
    may_allocate: bool = True
    inner_keys: tuple[str, ...] = ()
    """The dispatch keys that the operations which it calls must go through."""
    is_shy_of_modes: bool = False


def describe(func: Any) -> Operation:
    schema = getattr(func, "_schema", None)
    if schema is None:
        return Operation(func)
    name, aliases = func.name(), [output.alias_info for output in schema.returns]
    is_known = torch._C._dispatch_has_kernel(name)

    def has_kernel(key: Any) -> bool:
        return is_known and torch._C._dispatch_has_kernel_for_dispatch_key(name, key)

    is_composite = has_kernel("CompositeImplicitAutograd")  # It reaches a mode whole only in inference mode.
    # `lift_fresh` brings in a tensor that was made from data, and a composite like `reshape` may copy.
    may_copy = is_composite or schema.name in ("aten::lift_fresh", "aten::resize_", "aten::resize_as_")
    casts = is_composite or schema.name in _CAST_INSIDE
    inner_keys = [key for key in ("AutocastCPU", "AutocastCUDA") if casts and not has_kernel(key)]
    if is_composite:
        inner_keys += ["Conjugate", "Negative", *["ADInplaceOrView"] * (not any(aliases))]
    is_alias = bool(aliases) and all(alias is not None and not alias.is_write for alias in aliases)
    return Operation(
        func,
        schema.name,
        is_view=name == "aten::_unsafe_view" or (is_alias and not may_copy),
        may_allocate=may_copy or None in aliases or any(argument.is_out for argument in schema.arguments),
        inner_keys=tuple(inner_keys),
        is_shy_of_modes=schema.name in _SHY_OF_MODES
        or name in ("aten::masked_fill.Tensor", "aten::masked_fill_.Tensor"),
    )


def tensors_in(args: Any) -> list[Tensor]:
    tensors = []
    for argument in args:
        if type(argument) in PLAIN_TENSORS:
            tensors.append(argument)
        elif type(argument) is list:
            tensors += [item for item in argument if type(item) in PLAIN_TENSORS]
    return tensors


class Caller:
    """PyTorch calls a mode with all that is above it turned off, even for the operations inside this one."""

    def __init__(self) -> None:
        for name in _PRIVATE_NEEDS:
            getattr(torch._C, name)
        self._shy_results: list[weakref.ref[Tensor]] = []
        """They get their nodes only once the mode has returned."""

    def call(self, operation: Operation, tensors: list[Tensor], args: Any, kwargs: Any) -> Any:
        while self._shy_results:
            shy = self._shy_results.pop()()
            if shy is not None and shy.grad_fn is not None:
                shy.grad_fn.register_prehook(_hide_modes)
        if operation.inner_keys:
            _restore(*operation.inner_keys)
        if not operation.is_view and any(tensor.is_complex() for tensor in tensors):
            _restore("Conjugate", "Negative")  # Or a lazy conjugate would be taken for the tensor itself.
        result = operation.function(*args, **kwargs)
        if operation.is_shy_of_modes and torch.is_grad_enabled():
            self._shy_results = [*map(weakref.ref, result if isinstance(result, tuple) else [result])]
        return result


def _restore(*keys: Any) -> None:
    """As they were when the program called the operation. PyTorch puts them back when the mode returns."""
    with torch._C._RestorePythonTLSSnapshot():  # type: ignore[attr-defined]
        were_on = [key for key in keys if not torch._C._dispatch_tls_is_dispatch_key_excluded(key)]
    for key in were_on:
        torch._C._dispatch_tls_set_dispatch_key_excluded(key, False)


def _hide_modes(_gradients: object) -> None:
    """For the rest of this node's work."""
    python: Any = "Python"
    torch._C._dispatch_tls_set_dispatch_key_excluded(python, True)
