"""Decides whether maps that are on a GPU are searched there or on the CPU. The results are the same."""

import logging
import math
import time
from typing import get_args

import torch

from astarscope import _engine
from astarscope._choices import SearchOn
from astarscope.torch._oom import is_out_of_memory
from astarscope.torch._passes import run_backward, run_search
from astarscope.torch._problems import Problems

_CPU = torch.device("cpu")
_FIRST_STEPS = 256
_ENOUGH_SECONDS = 0.1

_winners: dict[tuple[object, ...], torch.device] = {}


def check_search_on(wanted: SearchOn) -> None:
    if wanted not in get_args(SearchOn):
        raise ValueError(f"search_on must be 'auto', 'gpu' or 'cpu', not {wanted!r}")


def place(problems: Problems, options: _engine.Options, wanted: SearchOn) -> Problems:
    """The problems on the device that is to search them, and still joined to the caller's graph."""
    device = problems.cost.device
    if device.type == "cpu" and wanted == "gpu":
        raise ValueError("search_on is 'gpu', but the maps are not on a GPU that the engine can use")
    if device.type == "cpu" or wanted == "gpu":
        return problems
    if wanted == "cpu":
        return problems.to(_CPU)
    # Batches within a factor of two of each other share a trial.
    maps, height, width = problems.cost.shape
    kind = (device, maps.bit_length(), (height * width).bit_length(), problems.requires_grad)
    if kind not in _winners:
        winner = faster_of((device, _CPU), problems, options)
        if winner is None:  # The next batch may find room, and so gets a trial of its own.
            return problems.to(_CPU)
        _winners[kind] = winner
    return problems.to(_winners[kind])


def faster_of(
    devices: tuple[torch.device, torch.device], problems: Problems, options: _engine.Options
) -> torch.device | None:
    """Tries ever more steps in both places, until the searches end or a trial has taken long enough.

    There is no winner if the first place ran out of memory.
    """
    _, height, width = problems.cost.shape
    limit = options.max_steps or height * width

    def trial(steps: int) -> tuple[list[float], bool]:
        brief = _engine.Options(options.g_ratio, options.moves, options.horizon, min(steps, limit))
        results = [_time(problems, brief, device) for device in devices]
        return [seconds for seconds, _ in results], any(longest < steps for _, longest in results)

    trial(2)  # Loads the kernels and starts the threads.
    steps = _FIRST_STEPS
    times, has_ended = trial(steps)
    while not has_ended and max(times) < _ENOUGH_SECONDS:
        steps *= 4
        times, has_ended = trial(steps)
    if math.isinf(times[0]):
        return None
    winner = devices[times.index(min(times))]
    logging.getLogger("astarscope").info(
        "Searching on %s: a trial took %.1f ms there, against %.1f ms",
        winner,
        1e3 * min(times),
        1e3 * max(times),
    )
    return winner


def _time(problems: Problems, options: _engine.Options, device: torch.device) -> tuple[float, int]:
    """The seconds with all copies, infinite if it does not fit; and the steps of the longest search."""
    home = problems.cost.device

    def now() -> float:
        if home.type == "cuda":
            torch.cuda.current_stream(home).synchronize()
        return time.perf_counter()

    began = now()
    try:
        with torch.no_grad():
            search = run_search(problems.to(device), options)
            search.histories.float().to(home)
            search.paths.to(home)
            if problems.requires_grad:
                upstream = problems.cost.to(device)  # Any values take as long.
                run_backward(
                    search.problems.cost, search.log, options, upstream, search.problems.heuristic
                ).to(home)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        return math.inf, 0
    return now() - began, max(search.steps)
