"""The baselines of `./dev bench`: `baselines.py NAME PROBLEMS.npz` prints one's seconds and peak bytes."""

import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyastar2d
import torch
from torch import Tensor

from dense_reference import dense_astar
from networks import Arrays, cnn, unet

Work = Callable[[], None]


def require_close(actual: Tensor, expected: Tensor) -> None:
    if not (actual.detach() - expected).norm() <= 1e-3 * expected.norm():
        sys.exit("The baseline's result is not AstarScope's, so their times cannot be compared.")


def search(arrays: Arrays) -> Work:
    cost = arrays["cost"].requires_grad_()
    maps = [arrays[name] for name in ("start", "goal", "passable")]

    def work() -> None:
        histories = dense_astar(
            cost, *maps, g_ratio=0.5, max_steps=int(arrays["max_steps"]), horizon="batch"
        )[0]
        (gradient,) = torch.autograd.grad(histories, cost, arrays["upstream"].to(histories.dtype))
        require_close(gradient, arrays["expected"])

    return work


def flood(arrays: Arrays) -> Work:
    weights = np.where(arrays["passable"][0, 0], 1, np.inf).astype(np.float32)
    start, goal = (tuple(arrays[end][0, 0].nonzero()[0].tolist()) for end in ("start", "goal"))

    def work() -> None:
        if pyastar2d.astar_path(weights, start, goal, allow_diagonal=True) is not None:
            sys.exit("pyastar2d reached the goal, so it has not expanded every cell.")

    return work


def training_pass(
    network: Callable[[Tensor, Arrays], Tensor], arrays: Arrays, layout: torch.memory_format
) -> Work:
    parameters = [
        array.requires_grad_() for name, array in arrays.items() if name.endswith(("weight", "bias"))
    ]
    problems = torch.cat([arrays["passable"], arrays["start"] + arrays["goal"]], dim=1).float()
    problems = problems.contiguous(memory_format=layout)

    def work() -> None:
        costs = network(problems, arrays).sigmoid()
        torch.autograd.grad(costs, parameters, arrays["upstream"])
        require_close(costs, arrays["expected"])

    return work


def resident_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def median_seconds(work: Work) -> float:
    """Of as many rounds as start within three seconds, leaving out the first if there are others."""
    rounds: list[float] = []
    while sum(rounds) < 3:
        began = time.perf_counter()
        work()
        rounds.append(time.perf_counter() - began)
    return statistics.median(rounds[1:] or rounds)


def main(name: str, path: str) -> None:
    arrays = {key: torch.from_numpy(array) for key, array in np.load(path).items()}
    if network := {"cnn": cnn, "unet": unet}.get(name):
        # Which layout is faster depends on the network and the processor, so PyTorch gets the better one.
        ways = [
            training_pass(network, arrays, layout)
            for layout in (torch.contiguous_format, torch.channels_last)
        ]
    else:
        ways = [{"search": search, "flood": flood}[name](arrays)]

    idle = resident_bytes("VmRSS")
    ways[0]()  # Warms up, and shows the peak before later rounds have fragmented the heap.
    peak = resident_bytes("VmHWM") - idle
    print(min(median_seconds(work) for work in ways), peak)


if __name__ == "__main__":
    main(*sys.argv[1:])
