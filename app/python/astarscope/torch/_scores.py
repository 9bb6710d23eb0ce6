"""The scores of `astarscope eval`, from the answers of a planner and of plain A*."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_DRAWS = 1000
_Columns = Mapping[str, NDArray[np.float64]]


class Answer(NamedTuple):
    """What a planner made of one problem. The names are those of the columns of `eval --rows`."""

    steps: int
    length: float
    shortest_length: float
    network_seconds: float
    query_seconds: float
    cost: float | None
    least_cost: float | None
    chamfer: float | None

    @property
    def optimal(self) -> bool | None:
        """None on a picture without true costs, where nobody knows the best path."""
        if self.cost is not None and self.least_cost is not None:
            return self.cost <= self.least_cost * (1 + 1e-6)
        return self.length <= self.shortest_length + 1e-6 if self.chamfer is None else None


def chamfer_distance(first: NDArray[Any], second: NDArray[Any]) -> float:
    """Of two lists of points: the mean squared distance to the other's nearest, summed over both ways."""
    squares = ((first[:, None] - second[None]) ** 2).sum(axis=2)
    return float(squares.min(axis=0).mean() + squares.min(axis=1).mean())


def scores_of(answers: list[list[Answer]], plain: list[list[Answer]]) -> dict[str, float]:
    """Means over the maps, with 95% bootstrap intervals. A single map's problems are resampled instead."""
    by_map = [
        [_figures(*pair) for pair in zip(*both, strict=True)] for both in zip(answers, plain, strict=True)
    ]
    is_one_map = len(by_map) == 1
    units = by_map[0] if is_one_map else [_with_hmean(_mean(figures)) for figures in by_map]
    draws = np.random.default_rng(0).integers(len(units), size=(_DRAWS, len(units)))
    chosen = np.vstack([np.arange(len(units)), draws])
    means = {name: np.array([unit[name] for unit in units])[chosen].mean(axis=1) for name in units[0]}
    if is_one_map:
        means = _with_hmean(means)

    ratios: dict[str, Callable[[_Columns], NDArray[np.float64]]] = {
        "steps_ratio": lambda of: of["steps"] / of["plain_steps"],
        "time_ratio": lambda of: of["query_seconds"] / of["plain_seconds"],
    }
    means |= {name: ratio(means) for name, ratio in ratios.items()}
    scores = {name: float(means[name][0]) for name in ("steps", "length", "network_seconds", "query_seconds")}
    for name in ("opt", "exp", "hmean", "length_ratio", "cost_ratio", "chamfer", *ratios):
        if name in means:
            low, high = np.percentile(means[name][1:], [2.5, 97.5])
            scores |= {name: float(means[name][0]), f"{name}_low": float(low), f"{name}_high": float(high)}
    steps = sorted(answer.steps for on_map in answers for answer in on_map)
    return scores | {"median_steps": steps[len(steps) // 2], "maps": len(answers), "problems": len(steps)}


def _figures(answer: Answer, plain: Answer) -> dict[str, float]:
    figures = answer._asdict() | {
        "opt": None if answer.optimal is None else 100 * answer.optimal,
        "exp": 100 * max(0, 1 - answer.steps / plain.steps),
        "length_ratio": _ratio(answer.length, answer.shortest_length),
        "cost_ratio": _ratio(answer.cost, answer.least_cost),
        "plain_steps": plain.steps,
        "plain_seconds": plain.query_seconds,
    }
    return {name: value for name, value in figures.items() if value is not None}


def _ratio(value: float | None, least: float | None) -> float | None:
    if value is None or least is None:
        return None
    return value / least if least > 0 else 1


def _mean(figures: list[dict[str, float]]) -> dict[str, float]:
    return {name: sum(each[name] for each in figures) / len(figures) for name in figures[0]}


def _with_hmean(means: dict[str, Any]) -> dict[str, Any]:
    if "opt" not in means:
        return means
    opt, exp = means["opt"], means["exp"]
    return means | {"hmean": 2 * opt * exp / np.maximum(opt + exp, 1e-300)}
