"""One search as a run file shows it."""

import weakref
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from astarscope._run_file import Record
from astarscope.torch._passes import Search


class KeptSearch:
    """One search of a batch, by default the longest. It is copied, and holds none of the device's memory."""

    def __init__(self, search: Search, index: int | None = None) -> None:
        self._index = search.steps.index(max(search.steps)) if index is None else index
        self.steps = search.steps[self._index]
        self.engine = "sparse"
        self.maps = len(search.steps)
        self.is_trained = torch.is_grad_enabled() and search.problems.requires_grad
        self._problem = search.problems.one_on_host(self._index)
        self._options = search.options
        self._status = search.statuses[self._index]
        self._order = _to_host(search.log.order[self._index, : self.steps])
        self._relaxed = _to_host(search.log.relaxed[self._index, : self.steps])
        if self._status == "found":
            self._relaxed[-1] = 0  # The goal's neighbours are relaxed only for the horizon's sake.
        self._steps_taken = self.steps
        self._gradient: NDArray[np.float32] | None = None

    @property
    def name(self) -> str:
        return f"map {self._index} of the batch"

    def stand_for_failed_batch(self, maps: int) -> None:
        self.maps = maps
        self.is_trained = False
        self._steps_taken = 0

    def await_gradient(self, histories: Tensor) -> None:
        this = weakref.ref(self)  # A graph that the caller keeps must not keep this too.

        def keep(by_inputs: tuple[Tensor | None, ...], _by_outputs: object) -> None:
            gradient = next((each for each in by_inputs if each is not None), None)
            if (kept := this()) and gradient is not None:
                kept._gradient = _to_host(gradient[kept._index])

        if histories.grad_fn is not None:
            histories.grad_fn.register_hook(keep)

    def progress(self) -> Record:
        """The stamp of the last point that the batch is known to have reached."""
        if self._gradient is not None:
            return {"phase": "encoder_backward", "step": 0}
        return {"phase": "forward", "step": self._steps_taken}

    def records(self) -> list[Record]:
        options, problem = self._options, self._problem
        search = {
            "type": "search",
            "map_name": self.name,
            "start": problem.starts[0],
            "goal": problem.goals[0],
            "engine": self.engine,
            "moves": options.moves,
            "g_ratio": options.g_ratio,
            "max_steps": options.max_steps,
            "horizon": options.horizon,
            "loss": "none" if self._gradient is None else "upstream",
            "map": encode_map(problem.passable[0].numpy()),
            "cost": encode_floats(problem.cost.numpy()),
        }
        if problem.heuristic is not None:
            search["heuristic"] = encode_floats(problem.heuristic.nan_to_num().numpy())
        records: list[Record] = [
            search,
            {"type": "steps", "first": 0, "order": self._order.tolist(), "relaxed": self._relaxed.tolist()},
            {"type": "search_end", "status": self._status},
        ]
        if self._gradient is not None:
            records.append({"type": "backward", "steps": self.steps})
            if np.isfinite(self._gradient).all():  # A gradient scaler overflows now and then, by design.
                records.append({"type": "gradient", "by_cost": encode_floats(self._gradient)})
        return records


def encode_map(passable: NDArray[np.uint8]) -> Record:
    """From an H x W array of 0 and 1, which are also the format's numbers for occupied and free."""
    cells = passable.ravel()
    firsts = np.flatnonzero(np.r_[True, cells[1:] != cells[:-1]])
    runs = np.column_stack([cells[firsts], np.diff(firsts, append=cells.size)])
    return {"width": passable.shape[1], "height": passable.shape[0], "runs": runs.ravel().tolist()}


def encode_floats(values: NDArray[np.float32]) -> list[float]:
    """Numbers that print with no more digits than a float32 needs, which halves a run file."""
    largest = np.float32(3.4e38)  # The very largest would be rounded up, out of range.
    return [float(text) for text in values.ravel().clip(-largest, largest).astype(str)]


def _to_host(values: Tensor) -> NDArray[Any]:
    return values.detach().to("cpu", copy=True).numpy()
