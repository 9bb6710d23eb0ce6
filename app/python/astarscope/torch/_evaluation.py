"""Scores any network as `astarscope eval` scores the program's own."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from astarscope import _engine
from astarscope._choices import Moves
from astarscope.torch._encoders import Encoder
from astarscope.torch._evaluation_files import check_rows_file, write_rows, write_run
from astarscope.torch._passes import Search, run_search
from astarscope.torch._problem_sets import MapProblems, ProblemSet, check_problems, load_problems
from astarscope.torch._problems import read_problems
from astarscope.torch._scores import Answer, chamfer_distance, scores_of

Planner = Callable[[Tensor, Tensor, Tensor], Tensor]
_Points = NDArray[np.int64]

_CELLS_IN_A_BATCH = 320_000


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
) -> dict[str, float]:
    """Returns the planner's scores, under the keys of `eval --json`.

    Args:
        planner: Called as `planner(maps, starts, goals)` with no gradients, for B x 1 x H x W values. `maps`
            has the passable cells, or the three colours of a picture from 0 to 1. Put a module in evaluation
            mode first.
        problems: The file of `astarscope eval DATA --problems FILE.npz`, or a set of your own.
        gives: Whether those values are the cells' costs, or their estimated distances to the goal.
        g_ratio: Of the search: by default 0.5, or that of the `Encoder` whose `encode` is the planner. Costs
            that were trained through `BlackBoxPath` need 1.
        device: Where the planner wants its arguments. The searches run on the CPU.
        name: The planner's, in the rows.
        rows: A CSV file for a row of each problem, with the columns of `eval --rows`.
        runs: A folder for the run files of `most_runs` problems, which are spread evenly over the set.
    """
    if gives not in ("costs", "heuristic"):
        raise ValueError(f"gives must be 'costs' or 'heuristic', not {gives!r}")
    if g_ratio is None:
        owner = getattr(planner, "__self__", None)
        g_ratio = owner.g_ratio if isinstance(owner, Encoder) else 0.5
    maps, moves = problems if isinstance(problems, ProblemSet) else load_problems(problems)
    check_problems(maps)
    if rows is not None:
        check_rows_file(Path(rows))
    total = sum(len(each.ends) for each in maps)
    recorded = set(np.linspace(0, total, min(most_runs, total), endpoint=False, dtype=int).tolist())

    answers: list[list[Answer]] = []
    plain: list[list[Answer]] = []
    number = 0
    with torch.no_grad():
        for each in maps:
            answers.append([])
            plain.append([])
            for part in _batches_of(each):
                batch = _Batch(part, moves)
                values, seconds = batch.ask(planner, torch.device(device))
                solution = batch.solve(g_ratio, **{gives: values})
                answers[-1] += batch.answers(solution, seconds)
                plain[-1] += batch.answers(batch.solve(0.5))
                for index in range(len(part.ends)):
                    if runs is not None and number in recorded:
                        path = Path(runs) / f"problem_{number:04}.jsonl"
                        write_run(path, part, solution.search, index, solution.seconds)
                    number += 1
    if rows is not None:
        write_rows(Path(rows), maps, [(name, answers), ("A*", plain)])
    return scores_of(answers, plain)


def _batches_of(whole: MapProblems) -> Iterator[MapProblems]:
    size = max(_CELLS_IN_A_BATCH // whole.passable.size, 1)
    for first in range(0, len(whole.ends), size):
        part = slice(first, first + size)
        yield whole._replace(
            ends=whole.ends[part], targets=None if whole.targets is None else whole.targets[part]
        )


@dataclass
class _Solution:
    search: Search
    seconds: float
    """For each problem."""

    def paths(self) -> Iterator[_Points]:
        """As `(x, y)` from the start, since a path's cells were selected in its own order."""
        width = self.search.paths.shape[-1]
        for index, steps in enumerate(self.search.steps):
            order = self.search.log.order[index, :steps].numpy().astype(np.int64)
            cells = order[self.search.paths[index].numpy().ravel()[order] != 0]
            yield np.column_stack([cells % width, cells // width])


class _Batch:
    """Some problems on one map, with their best paths."""

    def __init__(self, problems: MapProblems, moves: Moves) -> None:
        self._problems, self._moves = problems, moves
        count = len(problems.ends)
        self._passable = self._for_each(problems.passable != 0)
        self._starts, self._goals = torch.zeros(2, *self._passable.shape)
        for marks, (x, y) in zip((self._starts, self._goals), problems.ends.transpose(1, 2, 0), strict=True):
            marks[range(count), 0, y.tolist(), x.tolist()] = 1

        shortest = self.solve(1)
        if "no_path" in shortest.search.statuses:
            start, goal = problems.ends[shortest.search.statuses.index("no_path")].tolist()
            raise ValueError(f"{problems.name} has no path from {start} to {goal} with {moves} moves")
        self._shortest = [float(self._move_lengths(path).sum()) for path in shortest.paths()]
        self._least: list[float | None] = [None] * count
        if problems.costs is not None:
            self._least = list(map(self._true_cost, self.solve(1, self._for_each(problems.costs)).paths()))

    def ask(self, planner: Planner, device: torch.device) -> tuple[Tensor, float]:
        """Its values on the CPU, and the seconds that they took for each problem."""
        picture, count = self._problems.picture, len(self._starts)
        shown = self._passable if picture is None else self._for_each(picture.transpose(2, 0, 1)) / 255
        arguments = [tensor.to(device, copy=True) for tensor in (shown, self._starts, self._goals)]
        began = time.perf_counter()
        values = planner(*arguments)
        if not isinstance(values, Tensor) or values.shape != self._starts.shape:
            given = (
                f"the shape {tuple(values.shape)}" if isinstance(values, Tensor) else type(values).__name__
            )
            raise ValueError(
                f"the planner must give a tensor of shape {tuple(self._starts.shape)} for "
                f"{self._problems.name}, a value for each cell of its grid, not {given}"
            )
        return values.cpu(), (time.perf_counter() - began) / count

    def solve(
        self, g_ratio: float, costs: Tensor | None = None, heuristic: Tensor | None = None
    ) -> _Solution:
        costs = torch.ones_like(self._passable) if costs is None else costs
        problems = read_problems(costs, self._starts, self._goals, self._passable, heuristic)
        began = time.perf_counter()
        search = run_search(problems, _engine.Options(g_ratio, self._moves, "off", None))
        return _Solution(search, (time.perf_counter() - began) / len(costs))

    def answers(self, solution: _Solution, network_seconds: float = 0) -> list[Answer]:
        return [
            Answer(
                steps=solution.search.steps[index],
                length=float(self._move_lengths(path).sum()),
                shortest_length=self._shortest[index],
                network_seconds=network_seconds,
                query_seconds=solution.seconds,
                cost=self._true_cost(path),
                least_cost=self._least[index],
                chamfer=self._chamfer(path, index),
            )
            for index, path in enumerate(solution.paths())
        ]

    def _for_each(self, values: NDArray[Any]) -> Tensor:
        return torch.from_numpy(np.array(values, np.float32, order="C")).repeat(
            len(self._problems.ends), 1, 1, 1
        )

    def _move_lengths(self, path: _Points) -> NDArray[np.float64]:
        is_diagonal = np.diff(path, axis=0).all(axis=1)
        return np.where(is_diagonal & (self._moves == "octile"), np.sqrt(2), 1.0)

    def _true_cost(self, path: _Points) -> float | None:
        """As in the WarCraft set, the last cell counts too."""
        costs = self._problems.costs
        return (
            None
            if costs is None
            else float(costs[path[:, 1], path[:, 0]] @ np.append(self._move_lengths(path), 1))
        )

    def _chamfer(self, path: _Points, index: int) -> float | None:
        if self._problems.targets is None:
            return None
        demonstrated = np.vstack([np.argwhere(self._problems.targets[index])[:, ::-1], path[-1]])
        return chamfer_distance(path, np.unique(demonstrated, axis=0))
