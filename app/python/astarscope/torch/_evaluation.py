"""Scores any network as `astarscope eval` scores the program's own."""

import json
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from astarscope import _planning
from astarscope.torch._encoders import Encoder
from astarscope.torch._problem_sets import MapProblems, ProblemSet, check_problems, load_problems

Planner = Callable[[Tensor, Tensor, Tensor], Tensor]


def evaluate(
    planner: Planner,
    problems: ProblemSet | str | os.PathLike[str],
    *,
    gives: Literal["costs", "heuristic"] = "costs",
    g_ratio: float | None = None,
    device: torch.device | str = "cpu",
    name: str = "yours",
    rows: str | os.PathLike[str] | None = None,
    runs: str | os.PathLike[str] | None = None,
    most_runs: int = 20,
    force: bool = False,
) -> dict[str, float]:
    """Returns the planner's scores, under the keys of `eval --json`.

    Args:
        planner: Called as `planner(maps, starts, goals)` with no gradients, for B x 1 x H x W values. `maps`
            has the passable cells, or the three colours of a picture from 0 to 1. Every module that it calls
            runs in evaluation mode, and is left as it was.
        problems: The file of `astarscope eval DATA --problems FILE.npz`, or a set of your own.
        gives: Whether those values are the cells' costs, or their estimated distances to the goal.
        g_ratio: Of the search: by default 0.5, or that of the `Encoder` whose `encode` is the planner. Costs
            that were trained through `BlackBoxPath` need 1.
        device: Where the planner wants its arguments. The searches run on the CPU.
        name: The planner's, in the rows.
        rows: A CSV file for a row of each problem, with the columns of `eval --rows`.
        runs: A folder for the run files of `most_runs` problems, which are spread evenly over the set.
        force: Replaces those files even if they hold something other than rows and runs.
    """
    if gives not in ("costs", "heuristic"):
        raise ValueError(f"gives must be 'costs' or 'heuristic', not {gives!r}")
    if g_ratio is None:
        owner = getattr(planner, "__self__", None)
        g_ratio = owner.g_ratio if isinstance(owner, Encoder) else 0.5
    maps, moves = problems if isinstance(problems, ProblemSet) else load_problems(problems)
    check_problems(maps)

    def ask(index: int, first: int, count: int) -> NDArray[np.float32]:
        return _ask(planner, maps[index], slice(first, first + count), torch.device(device))

    with torch.no_grad(), _modules_untouched(planner):
        report = _planning.evaluate(
            _planning.OwnPlanner(name, ask, gives == "heuristic", g_ratio),
            [_for_the_engine(each) for each in maps],
            moves,
            _planning.EvaluationFiles(rows, runs, most_runs, force),
        )
    return {key: value for key, value in json.loads(report).items() if isinstance(value, int | float)}


@contextmanager
def _modules_untouched(planner: Planner) -> Iterator[None]:
    """A planner may be any function, so its modules are known only once it calls them."""
    thread, met = threading.get_ident(), set[nn.Module]()

    def meet(outer: object, _: object = None) -> None:
        if not isinstance(outer, nn.Module) or outer in met or threading.get_ident() != thread:
            return
        for module in set(outer.modules()) - met:
            met.add(module)
            undo.callback(setattr, module, "training", module.training)
            for name, buffer in module.named_buffers(recurse=False):
                if not nn.parameter.is_lazy(buffer):
                    undo.callback(restore, module, name, buffer, buffer.clone())
        outer.eval()

    def restore(module: nn.Module, name: str, buffer: Tensor, values: Tensor) -> None:
        if not torch.equal(buffer, values):  # Writing to it would spoil any graph that has saved it.
            buffer.copy_(values)
        setattr(module, name, buffer)

    with ExitStack() as undo:
        undo.enter_context(nn.modules.module.register_module_forward_pre_hook(meet))
        meet(getattr(planner, "__self__", planner))
        yield


def _for_the_engine(problems: MapProblems) -> tuple[Any, ...]:
    types = (np.bool_, np.int32, np.uint8, np.float32, np.bool_)
    arrays: Iterator[NDArray[Any] | None] = (
        None if array is None else np.ascontiguousarray(array, dtype)
        for array, dtype in zip(problems[1:], types, strict=True)
    )
    return os.fsencode(problems.name), *arrays


def _ask(planner: Planner, problems: MapProblems, part: slice, device: torch.device) -> NDArray[np.float32]:
    ends = problems.ends[part].astype(int)
    shown = (
        problems.passable != 0
        if problems.picture is None
        else problems.picture.transpose(2, 0, 1) / np.float32(255)
    )
    maps = torch.from_numpy(np.array(shown, np.float32, order="C")).repeat(len(ends), 1, 1, 1)
    starts, goals = torch.zeros(2, len(ends), 1, *problems.passable.shape)
    for marks, (x, y) in zip((starts, goals), ends.transpose(1, 2, 0), strict=True):
        marks[range(len(ends)), 0, y.tolist(), x.tolist()] = 1

    values = planner(maps.to(device), starts.to(device), goals.to(device))
    if not isinstance(values, Tensor) or values.shape != starts.shape:
        given = f"the shape {tuple(values.shape)}" if isinstance(values, Tensor) else type(values).__name__
        raise ValueError(
            f"the planner must give a tensor of shape {tuple(starts.shape)} for {problems.name}, "
            f"a value for each cell of its grid, not {given}"
        )
    return values.detach().to("cpu", torch.float32).contiguous().numpy()
