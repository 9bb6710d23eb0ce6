"""One call of a class with the published search's signature, and the same call of the sparse engine."""

import copy
import inspect
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from astarscope.torch._astar import DifferentiableAstar

MAPS = ["cost_maps", "start_maps", "goal_maps", "obstacles_maps"]
KEEPS_STEPS = "store_intermediate_results"

_MODULE_ITSELF = set(vars(nn.Module())) - {"training"}
_MOST_VALUES_READ = 256


class SearchCall(NamedTuple):
    forward: Callable[..., Any]
    module: Any
    maps: list[Tensor]
    others: dict[str, Any]
    """The other arguments that were given, by name."""

    @classmethod
    def of(cls, forward: Callable[..., Any], module: nn.Module, *args: Any, **kwargs: Any) -> "SearchCall":
        given = inspect.signature(forward).bind(module, *args, **kwargs).arguments
        maps: list[Any] = [given.get(name) for name in MAPS]
        if not all(isinstance(part, Tensor) and part.ndim >= 2 for part in maps):
            raise TypeError("the maps are not all tensors")
        return cls(forward, module, maps, {name: given[name] for name in list(given)[1 + len(MAPS) :]})

    def run(self) -> Any:
        bound = inspect.signature(self.forward).bind_partial(self.module, *self.maps)
        bound.arguments.update(self.others)
        return self.forward(*bound.args, **bound.kwargs)

    def twin(self) -> DifferentiableAstar:
        """Our module with the same settings, and the published limit of `Tmax * W * W` steps in training."""
        twin = DifferentiableAstar(float(getattr(self.module, "g_ratio", 0.5)))
        if not self.has_step_limit:
            return twin.eval()
        height, width = self.maps[0].shape[-2:]
        twin.Tmax = min((int(self.module.Tmax * width * width) + 0.5) / (width * max(height, width)), 1)
        return twin

    @property
    def has_step_limit(self) -> bool:
        return bool(self.module.training) and hasattr(self.module, "Tmax")

    def settings(self) -> Hashable:
        """Equal for calls that one check speaks for."""
        batch, (height, width) = len(self.maps[0]), self.maps[0].shape[-2:]
        others = {name: value for name, value in self.others.items() if name != KEEPS_STEPS}
        shape = batch > 1, self.maps[0].shape[1:-2], height > width, height < width
        learnt = tuple(maps.requires_grad for maps in self.maps[1:])
        return self.forward, _digest(self.module), _digest(others), shape, learnt

    def on_host(self, dtype: torch.dtype) -> "SearchCall":
        """With a copy of the module, so that running it changes nothing of the caller's."""
        return self._replace(module=_host_copy(self.module, dtype), others=_host_copy(self.others, dtype))


def attributes_of(module: nn.Module) -> dict[str, Hashable]:
    own = {name: value for name, value in vars(module).items() if name not in _MODULE_ITSELF}
    return {
        name: _digest(value)
        for name, value in (own | module._parameters | module._buffers | module._modules).items()
    }


def _digest(value: object) -> Hashable:
    if isinstance(value, nn.Module):
        shared = [vars(kind) for kind in type(value).__mro__ if not issubclass(nn.Module, kind)]
        constants = [item for names in shared for name, item in names.items() if not name.startswith("__")]
        return type(value), _digest(constants), tuple(attributes_of(value).items())
    if isinstance(value, Tensor):
        is_read = value.numel() <= _MOST_VALUES_READ and not value.requires_grad
        return (
            value.shape,
            value.requires_grad,
            repr(value.tolist()) if is_read else (id(value), value._version),
        )
    if isinstance(value, dict):
        return tuple((key, _digest(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(_digest, value))
    return value if inspect.isroutine(value) else repr(value)


def _host_copy(value: Any, dtype: torch.dtype) -> Any:
    """Unlike `deepcopy`, this takes no memory on a GPU, and does not follow hooks and methods."""
    if isinstance(value, Tensor):
        values = value.detach().to("cpu", copy=True)
        return values.to(dtype) if values.is_floating_point() else values
    if isinstance(value, torch.device):
        return torch.device("cpu")
    if isinstance(value, nn.Module):
        module = object.__new__(type(value))
        vars(module).update(_host_copy(vars(value), dtype))
        return module
    if isinstance(value, dict):
        entries = copy.copy(value)
        entries.update({key: _host_copy(item, dtype) for key, item in value.items()})
        return entries
    if type(value) in (list, tuple):
        return type(value)(_host_copy(item, dtype) for item in value)
    return value if callable(value) or inspect.ismodule(value) else copy.deepcopy(value)
