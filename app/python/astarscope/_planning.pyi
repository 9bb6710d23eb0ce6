from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Path: TypeAlias = str | PathLike[str]

class OwnPlanner:
    def __init__(
        self, name: str, ask: Callable[[int, int, int], NDArray[Any]], gives_heuristic: bool, g_ratio: float
    ) -> None:
        """`ask(map, first, count)` gives a count x 1 x H x W array for some of a map's problems."""

class EvaluationFiles:
    def __init__(self, rows: _Path | None, runs: _Path | None, most_runs: int, force: bool) -> None: ...

def evaluate(planner: OwnPlanner, maps: Sequence[tuple[Any, ...]], moves: str, files: EvaluationFiles) -> str:
    """Each map has the members of a `MapProblems`. The result is the JSON that `eval` would print."""

archive_mark: bytes

def planning_arrays(
    maps: Sequence[NDArray[Any]], goals: NDArray[Any] | None, splits: Sequence[int] | None, moves: str
) -> list[NDArray[Any]]:
    """Four for each split. `splits` counts from 0 for training to 2 for testing."""

def check_archive_may_replace(path: _Path) -> None: ...
