"""The search and its gradient on NumPy arrays."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from astarscope import _engine
from astarscope._choices import Horizon, Moves


@dataclass(frozen=True, eq=False)
class SearchResult:
    """A finished search. For a batch, every array has one more axis in front."""

    status: NDArray[np.str_]
    """`found`, `no_path` or `step_limit`."""
    steps: NDArray[np.int64]
    order: NDArray[np.int32]
    """The index `y * W + x` of each step's cell. The shorter searches of a batch are padded with -1."""
    history: NDArray[np.bool_]
    path: NDArray[np.bool_]
    """Holds both ends, and is empty unless the goal was found."""

    _options: _engine.Options = field(repr=False)
    _cost: NDArray[np.float32] = field(repr=False)
    _log: tuple[NDArray[Any], ...] = field(repr=False)
    _problem: tuple[NDArray[Any], ...] = field(repr=False)
    """The passable cells, the starts and the goals."""
    _heuristic: NDArray[np.float32] | None = field(default=None, repr=False)

    @cached_property
    def path_cost(self) -> NDArray[np.float64]:
        """Each move's length times the cost of the cell that it leaves, summed; NaN without a path."""
        maps, _, width = self._cost.shape
        totals = np.full(maps, np.nan)
        for index, (order, path) in enumerate(
            zip(self.order.reshape(maps, -1), self.path.reshape(maps, -1), strict=True)
        ):
            cells = order[(order >= 0) & path[order]]  # A path's cells were selected in its own order.
            is_diagonal = (np.diff(cells % width) != 0) & (np.diff(cells // width) != 0)
            lengths = np.where(is_diagonal & (self._options.moves == "octile"), np.sqrt(2), 1)
            if cells.size > 0:
                totals[index] = self._cost[index].ravel()[cells[:-1]] @ lengths
        return totals.reshape(self.path.shape[:-2])[()]

    @cached_property
    def cheapest_cost(self) -> NDArray[np.float64]:
        """The least `path_cost` that there is. The first use runs an exact search."""
        passable, start, goal = self._problem
        moves = cast(Moves, self._options.moves)
        return search(
            passable, start, goal, self._cost.reshape(passable.shape), g_ratio=1, moves=moves
        ).path_cost

    def gradient(self, upstream: ArrayLike) -> NDArray[np.float32]:
        """Turns a loss's derivative by `history` into that by the costs, and so by the heuristic."""
        by_history = _float_maps("upstream", upstream, self.history.shape)
        by_cost = np.empty_like(self._cost)
        _engine.backward(
            _context(), self._options, self._cost, self._log, by_history, by_cost, self._heuristic
        )
        return by_cost.reshape(self.history.shape)


def search(
    passable: ArrayLike,
    start: ArrayLike,
    goal: ArrayLike,
    cost: ArrayLike | None = None,
    *,
    heuristic: ArrayLike | None = None,
    g_ratio: float = 0.5,
    moves: Moves = "moore",
    max_steps: int | None = None,
    horizon: Horizon = "off",
) -> SearchResult:
    """Runs differentiable A* on the CPU, on one H x W map or a B x H x W batch.

    Cells of `passable` that are 0 or infinite are walls. `start` and `goal` are `(x, y)`, or B x 2 with a
    point for each map. `cost` is shaped like `passable`, and is all 1 if left out. `heuristic` is shaped
    likewise, and replaces the usual estimate of each cell's distance to the goal.
    """
    options = _engine.Options(g_ratio, str(moves), str(horizon), max_steps)
    free = passable_cells("passable", passable)
    if free.ndim not in (2, 3):
        raise ValueError(f"passable must have the shape (H, W) or (B, H, W), not {free.shape}")
    shape, batch = free.shape, free.shape[:-2]
    state_words, most_steps = options.log_widths(*shape[-2:])
    costs = _float_maps("cost", np.ones(shape, np.float32) if cost is None else cost, shape)
    estimates = None if heuristic is None else _float_maps("heuristic", heuristic, shape)

    maps = len(costs)
    order = np.empty((maps, most_steps), np.int32)
    log = (np.empty((maps, state_words), np.int32), order, np.empty(order.shape, np.uint8))
    history, path = np.empty(costs.shape, np.uint8), np.empty(costs.shape, np.uint8)
    free_bytes = np.ascontiguousarray(free).view(np.uint8).reshape(costs.shape)
    starts, goals = points("start", start, batch), points("goal", goal, batch)
    statuses, steps = _engine.forward(
        _context(), options, costs, free_bytes, starts, goals, log, history, path, estimates
    )

    taken = np.arange(max(steps)) < np.array(steps)[:, None]
    return SearchResult(
        status=np.reshape(statuses, batch)[()],
        steps=np.reshape(steps, batch)[()],
        order=np.where(taken, order[:, : max(steps)], -1).reshape(*batch, -1),
        history=history.view(np.bool_).reshape(shape),
        path=path.view(np.bool_).reshape(shape),
        _options=options,
        _cost=costs,
        _log=log,
        _problem=(free, np.reshape(starts, (*batch, 2)), np.reshape(goals, (*batch, 2))),
        _heuristic=estimates,
    )


def passable_cells(name: str, values: ArrayLike) -> NDArray[np.bool_]:
    cells = _numbers(name, values)
    if np.isnan(cells).any():
        place = np.argwhere(np.isnan(cells))[0].tolist()
        raise ValueError(f"{name} is NaN at {place}; 0 is a wall, and 1 is free")
    free: NDArray[np.bool_] = (cells != 0) & np.isfinite(cells)
    return free


def _context() -> _engine.Context:
    return _engine.Context(lambda size: np.empty(size, np.uint8))


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise TypeError(f"{name} has masked cells, whose values are unknown; give them one with `filled`")
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def _float_maps(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """A B x H x W copy, which the caller's later changes cannot reach."""
    array = _numbers(name, values)
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape of the maps, {shape}, not {array.shape}")
    return np.array(array, np.float32, order="C", ndmin=3)


def points(name: str, values: ArrayLike, batch: tuple[int, ...]) -> list[list[int]]:
    array = _numbers(name, values)
    if array.shape not in ((2,), (*batch, 2)):
        raise ValueError(f"{name} must be (x, y), or one such row for each map, not of shape {array.shape}")
    if not np.all((np.abs(array) <= np.iinfo(np.int32).max) & (array == np.floor(array))):
        raise ValueError(f"{name} must be a column and a row of the map, not {array.tolist()}")
    rows: list[list[int]] = np.broadcast_to(array, (*batch, 2)).reshape(-1, 2).astype(int).tolist()
    return rows
