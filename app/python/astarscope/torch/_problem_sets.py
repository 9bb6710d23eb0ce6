"""The problems that a planner is scored on."""

import os
import zipfile
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from astarscope._choices import Moves


class MapProblems(NamedTuple):
    """The problems on one map, or on one picture."""

    name: str
    passable: NDArray[Any]
    """H x W, with 0 for a wall."""
    ends: NDArray[Any]
    """N x 2 x 2: each problem's start and goal, as `(x, y)`."""
    picture: NDArray[np.uint8] | None = None
    """Rows x columns x 3. If there is one, a planner is shown this instead of the map."""
    costs: NDArray[Any] | None = None
    """H x W: what the cells of a picture truly cost, if that is known."""
    targets: NDArray[Any] | None = None
    """N x H x W, and 1 along each demonstrated path on a picture."""


class ProblemSet(NamedTuple):
    maps: list[MapProblems]
    moves: Moves = "moore"


def load_problems(path: str | os.PathLike[str]) -> ProblemSet:
    """Reads what `astarscope eval DATA --problems FILE.npz` wrote."""
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            names = set(arrays.files)
            maps = [
                MapProblems(
                    os.fsdecode(arrays[f"name_{index}"].tobytes()),
                    arrays[f"passable_{index}"],
                    arrays[f"ends_{index}"],
                    **{
                        part: arrays[f"{part}_{index}"]
                        for part in ("picture", "costs", "targets")
                        if f"{part}_{index}" in names
                    },
                )
                for index in takewhile(lambda index: f"ends_{index}" in names, count())
            ]
            return ProblemSet(maps, cast(Moves, arrays["moves"].tobytes().decode()))
    except (KeyError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"{path} is not what `astarscope eval DATA --problems FILE.npz` writes: {error}"
        ) from error


def check_problems(maps: list[MapProblems]) -> None:
    if not maps:
        raise ValueError("there are no problems to score")
    for each in maps:
        grid = each.passable.shape
        if len(grid) != 2 or each.ends.shape[1:] != (2, 2) or len(each.ends) == 0:
            raise ValueError(f"{each.name} must have a passable of H x W, and ends of N x 2 x 2")
        if not ((each.ends >= 0) & (each.ends < grid[::-1])).all():
            raise ValueError(f"an end of {each.name} is off its grid of {grid[1]}x{grid[0]}")
        if [part is None for part in each[3:]] != [part is None for part in maps[0][3:]]:
            raise ValueError(f"{each.name} and {maps[0].name} differ in having a picture, costs or targets")
        for name, shape in (("costs", grid), ("targets", (len(each.ends), *grid))):
            if (part := getattr(each, name)) is not None and part.shape != shape:
                raise ValueError(f"the {name} of {each.name} have the shape {part.shape}, not {shape}")
        if each.picture is not None:
            tile = max(len(each.picture) // grid[0], 1)
            if each.picture.shape != (tile * grid[0], tile * grid[1], 3) or each.picture.dtype != np.uint8:
                raise ValueError(
                    f"the picture of {each.name} is {each.picture.dtype} of shape {each.picture.shape}, "
                    f"but its grid needs uint8 of shape ({grid[0]} * tile, {grid[1]} * tile, 3)"
                )
