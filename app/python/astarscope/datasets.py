"""Turns maps into the data set that the published Neural A* trains on, as `astarscope dataset` does."""

import io
import os
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from astarscope import _planning
from astarscope._choices import Moves
from astarscope._numpy import passable_cells, points
from astarscope._whole_file import write_whole

__all__ = ["Dataset", "Split", "SplitName", "make_dataset", "save_dataset"]

SplitName = Literal["train", "validation", "test"]


class Split(NamedTuple):
    """The arrays of N maps of H x W, in the layout of planning-datasets."""

    maps: NDArray[np.uint8]
    """N x H x W, with 1 for a passable cell."""
    goals: NDArray[np.uint8]
    """N x 1 x H x W, one-hot."""
    policies: NDArray[np.uint8]
    """N x 8 x 1 x H x W: the one-hot first move of a shortest path, among N, E, W, S, NE, NW, SE and SW."""
    distances: NDArray[np.float32]
    """N x 1 x H x W: minus the distance to the goal, and less than any of those where there is no path."""


class Dataset(NamedTuple):
    train: Split
    validation: Split
    test: Split


def make_dataset(
    maps: ArrayLike,
    *,
    goals: ArrayLike | None = None,
    splits: Sequence[SplitName] | None = None,
    moves: Moves = "moore",
) -> Dataset:
    """Gives each map a goal, a split, and its shortest paths.

    Args:
        maps: N x H x W. Cells that are 0 or infinite are walls.
        goals: N x 2, as `(x, y)`. By default each is drawn from its map's largest free region.
        splits: The split of each map. By default its content decides, as for a folder of the same maps, and
            about a tenth each go to validation and testing.
    """
    passable = passable_cells("maps", maps)
    if passable.ndim != 3:
        raise ValueError(f"maps must have the shape (N, H, W), not {passable.shape}")
    names: tuple[Any, ...] = get_args(SplitName)
    if splits is not None and (len(splits) != len(passable) or not set(splits) <= set(names)):
        raise ValueError(f"splits must name one of {', '.join(names)} for each of the {len(passable)} maps")
    arrays = _planning.planning_arrays(
        list(np.ascontiguousarray(passable)),
        None if goals is None else np.array(points("goals", goals, (len(passable),)), np.int32, ndmin=2),
        None if splits is None else [names.index(name) for name in splits],
        moves,
    )
    return Dataset(Split(*arrays[:4]), Split(*arrays[4:8]), Split(*arrays[8:]))


def save_dataset(dataset: Dataset, path: str | os.PathLike[str], *, force: bool = False) -> None:
    """Writes the `.npz`. Without `force`, it replaces only a data set that AstarScope wrote."""
    if not force:
        _planning.check_archive_may_replace(path)
    content = io.BytesIO()
    np.savez_compressed(content, *(array for split in dataset for array in split))
    with zipfile.ZipFile(content, "a") as archive:
        archive.comment = _planning.archive_mark
    write_whole(Path(path), [content.getvalue()])
