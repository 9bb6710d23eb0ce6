"""Checks whether a class with the published search's signature gives the sparse engine's results.

The class runs on the CPU, in float64 if it can: in float32, rounding alone would swap steps that nearly tie.
"""

import io
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, redirect_stdout
from itertools import count
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from astarscope.torch._astar import AstarOutput
from astarscope.torch._compact_tape import compact_tape
from astarscope.torch._passes import Search, differentiable_histories, run_search
from astarscope.torch._problems import read_problems
from astarscope.torch._rollback import restore_host_generators
from astarscope.torch._tracing.search_call import KEEPS_STEPS, MAPS, SearchCall, attributes_of

CHECKING_THREAD = "astarscope-check"

_MOST_MAPS = 3
_CHEAP_STEPS = range(16, 201)
_CHEAP_CELL_STEPS = 8_000_000
_MOST_CALLS_A_STEP = 10_000
_GRADIENT_TOLERANCE = 1e-4


class OutputForm(NamedTuple):
    """How a class returns its results."""

    kind: Any
    names: tuple[str, ...]
    paths_dtype: torch.dtype

    def histories_in(self, output: Any) -> Tensor:
        histories: Tensor = output if self.kind is Tensor else output[self.names.index("histories")]
        return histories

    def filled_from(self, output: AstarOutput) -> Any:
        if self.kind is Tensor:
            return output.histories
        dtype = output.histories.dtype if self.paths_dtype.is_floating_point else self.paths_dtype
        output = output._replace(paths=output.paths.to(dtype))
        return getattr(self.kind, "_make", self.kind)(getattr(output, name) for name in self.names)


class Finding(NamedTuple):
    difference: str
    """A clause, like "its gradient differs by 31%". If there is none, there is a `form`."""
    form: OutputForm | None = None

    @classmethod
    def of_failure(cls, error: Exception) -> "Finding":
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        return cls(f"it could not be checked ({cause})")


class _DiffersError(Exception):
    pass


def check_search(call: SearchCall) -> Finding:
    """Leaves no trace. A new thread has none of this one's modes, hooks and autocast, and so no tracer."""
    if call.maps[0].is_cuda:
        torch.cuda.current_stream(call.maps[0].device).synchronize()
    with ExitStack() as undo:
        restore_host_generators(undo)
        undo.enter_context(redirect_stdout(io.StringIO()))
        undo.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        return undo.enter_context(ThreadPoolExecutor(1, CHECKING_THREAD)).submit(_check, call).result()


def search_of(call: SearchCall) -> Search:
    """The sparse engine's, on the host."""
    problems = read_problems(*(maps.cpu() for maps in call.maps))
    return run_search(problems, call.twin()._options(*problems.cost.shape[-2:]))


def _check(call: SearchCall) -> Finding:
    for name, maps in zip(MAPS, call.maps, strict=True):
        if maps.ndim != 4 or maps.shape[1] != 1:
            return Finding(f"it takes {name} of the shape {tuple(maps.shape)}")
    for name, parameter in call.module.named_parameters():
        if parameter.requires_grad:
            return Finding(f"it learns {name}")
    for name, value in call.others.items():
        if isinstance(value, Tensor):
            return Finding(f"it also takes {name}")
    call = call._replace(others={name: value for name, value in call.others.items() if name != KEEPS_STEPS})

    # A class may have been written for one size of map and batch, or for one type.
    for dtype in (torch.float64, torch.float32):
        for keeps_shape in (False, True):
            try:
                for problems in _small_problems(call, keeps_shape):
                    _compare(problems, dtype)
                batch, steps = _start_of_batch(call)
                return Finding("", _compare(batch, dtype, steps))
            except _DiffersError as error:
                return Finding(str(error))
            except Exception as error:
                failure = Finding.of_failure(error)
    return failure


def _small_problems(call: SearchCall, keeps_shape: bool) -> Iterator[SearchCall]:
    """Scattered walls and a detour, with random costs and then with equal ones, which make ties."""
    batch, _, height, width = call.maps[0].shape
    rows, columns = (20, 14) if height > width else (14, 20) if height < width else (16, 16)
    if keeps_shape:  # The rest of the map is wall.
        rows, columns = min(rows, height), min(columns, width)
    shape = min(batch, _MOST_MAPS), 1, rows, columns

    random = torch.Generator().manual_seed(0)
    passable = (torch.rand(shape, generator=random) > 0.2).float()
    passable[..., :-2, columns // 2] = 0
    passable[..., -1, :] = passable[..., 0] = passable[..., -1] = 1
    start, goal = torch.zeros(2, *shape)
    for index in range(shape[0]):  # Searches of different lengths show what a map does once it has finished.
        start[index, 0, index * (rows - 1) // _MOST_MAPS, 0] = goal[index, 0, rows // 2, -1] = 1

    highest = max(float(call.maps[0][:1].detach().cpu().max()), 1)
    for cost in (highest * torch.rand(shape, generator=random), torch.ones(shape)):
        padding = (0, width - columns, 0, height - rows) if keeps_shape else (0, 0)
        maps = (pad(part, padding) for part in (cost, start, goal, passable))
        yield _with_maps(call, list(maps))


def _start_of_batch(call: SearchCall) -> tuple[SearchCall, int]:
    """A few of the caller's own maps, and how many steps on them are cheap."""
    call = _with_maps(call, [maps[:_MOST_MAPS].detach().to("cpu", copy=True) for maps in call.maps])
    steps = min(max(_CHEAP_CELL_STEPS // call.maps[0].numel(), _CHEAP_STEPS[0]), _CHEAP_STEPS[-1])
    search = search_of(call)
    for index, taken in enumerate(search.steps):
        # The published code fails where there is no path. And with no limit to set, only a goal can stop it.
        if search.statuses[index] == "no_path" or (taken > steps and not call.has_step_limit):
            goal = call.maps[2].detach()[index].zero_()
            goal.view(-1)[int(search.log.order[index, min(taken, steps) - 1])] = 1
    return call, steps


def _with_maps(call: SearchCall, maps: list[Tensor]) -> SearchCall:
    return call._replace(
        maps=[new.requires_grad_(old.requires_grad) for new, old in zip(maps, call.maps, strict=True)]
    )


def _compare(call: SearchCall, dtype: torch.dtype, steps: int | None = None) -> OutputForm:
    """For that many steps, or to the end."""
    call, width = call.on_host(dtype), call.maps[0].shape[-1]
    if call.has_step_limit:
        call.module.Tmax = 1.0 if steps is None else min(call.module.Tmax, (steps + 0.5) / width**2)
    call = _with_maps(call, [maps.detach().to(dtype, copy=True) for maps in call.maps])
    call.maps[0].requires_grad_()
    search = search_of(call)
    expected = AstarOutput(differentiable_histories(search, dtype), search.paths.unsqueeze(1).long(), [])

    before = attributes_of(call.module)
    with _stopped_after(max(search.steps)), compact_tape():
        output = call.run()
    for name, _ in attributes_of(call.module).items() - before.items():
        raise _DiffersError(f"it sets self.{name}")

    fields = _fields_of(output)
    if not _equal(fields["histories"], expected.histories):
        raise _DiffersError("it visits other cells")
    # Where the limit ends a search, the published path is only a trace of how parents were initialised.
    found = torch.tensor([status == "found" for status in search.statuses])
    if "paths" in fields and not _equal(fields["paths"], expected.paths, found):
        raise _DiffersError("it finds other paths")
    _compare_gradients(call, fields["histories"], expected.histories)
    return OutputForm(type(output), tuple(fields), fields.get("paths", expected.paths).dtype)


def _compare_gradients(call: SearchCall, theirs: Tensor, ours: Tensor) -> None:
    if not theirs.requires_grad:
        raise _DiffersError("its histories have no gradient")
    upstream = torch.randn(ours.shape, generator=torch.Generator().manual_seed(0))
    learnt = {name: maps for name, maps in zip(MAPS, call.maps, strict=True) if maps.requires_grad}
    actual, *others = torch.autograd.grad(
        theirs, list(learnt.values()), upstream.to(theirs), allow_unused=True
    )
    for name, gradient in zip(list(learnt)[1:], others, strict=True):
        if gradient is not None and gradient.any():
            raise _DiffersError(f"it has a gradient by {name}")
    (expected,) = torch.autograd.grad(ours, call.maps[0], upstream.to(ours))
    actual = torch.zeros_like(expected) if actual is None else actual
    if expected.any() and not actual.any():
        # The published search meets this on PyTorch 2.16, since its histories are all at the bounds.
        raise _DiffersError("its gradient is zero (in newer PyTorch, clamp(0, 1) passes none at 0 and 1)")
    error = float((actual - expected).norm())
    scale = max(float(expected.norm()), _GRADIENT_TOLERANCE)
    if not error <= _GRADIENT_TOLERANCE * scale:
        raise _DiffersError(f"its gradient differs by {100 * error / scale:.3g}%")


def _fields_of(output: Any) -> dict[str, Any]:
    if isinstance(output, Tensor):
        return {"histories": output}
    if isinstance(output, tuple):
        names = getattr(output, "_fields", AstarOutput._fields[: len(output)])
        if len(names) == len(output) and "histories" in names and set(names) <= set(AstarOutput._fields):
            return dict(zip(names, output, strict=True))
    raise _DiffersError("it returns something else")


def _equal(theirs: Tensor, ours: Tensor, maps: Tensor | slice = slice(None)) -> bool:
    # A straight-through softmax may leave a 1 with a rounding error.
    return theirs.shape == ours.shape and torch.allclose(
        theirs[maps].double(), ours[maps].double(), atol=1e-5
    )


@contextmanager
def _stopped_after(steps: int) -> Iterator[None]:
    """Ends a search that goes on for far longer, perhaps for ever. Calls of functions measure the time."""
    calls = count()

    def count_call(*_: object) -> None:
        if next(calls) > _MOST_CALLS_A_STEP * (steps + _CHEAP_STEPS[0]):
            raise _DiffersError("it does not stop where A* does")

    sys.setprofile(count_call)
    try:
        yield
    finally:
        sys.setprofile(None)
