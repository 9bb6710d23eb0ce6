"""The module that takes the place of the published one."""

import sys
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from astarscope import _engine
from astarscope._choices import Horizon, Moves, SearchOn
from astarscope.torch import _watchers
from astarscope.torch._intermediate_results import IntermediateResults, Snapshot
from astarscope.torch._oom import is_out_of_memory
from astarscope.torch._passes import differentiable_histories, run_search
from astarscope.torch._placement import check_search_on, place
from astarscope.torch._problems import read_problems


class AstarOutput(NamedTuple):
    histories: Tensor
    """1 in each cell that the search selected. Differentiable by the costs and the heuristic."""
    paths: Tensor
    """int64, with both ends; all 0 for a map whose goal was not found."""
    intermediate_results: Sequence[Snapshot]
    """Empty unless `store_intermediate_results` was set."""


class DifferentiableAstar(nn.Module):
    """Neural A*'s search, with the published gradient but no tensors kept for each step.

    Args:
        g_ratio: The weight of g in f: 0.5 for A*, 0 for best-first search.
        Tmax: In training mode a search stops after `Tmax * W * max(H, W)` steps.
        horizon: `batch` gives the published gradient, in which a map's share depends on the longest search
            of its batch. With `limit` it does not, so that a batch can be split or spread over ranks.
        moves: `moore` is the published choice.
        search_on: Where maps that are on a GPU are searched; the results are the same to the bit. `auto`
            times the first batch of each size in both places.
    """

    search_on: SearchOn = "auto"  # Also for a module that was pickled before there was a choice.
    search_device: torch.device | None = None
    """Where the latest search ran."""

    def __init__(
        self,
        g_ratio: float = 0.5,
        Tmax: float = 1.0,
        *,
        horizon: Horizon = "batch",
        moves: Moves = "moore",
        search_on: SearchOn = "auto",
    ) -> None:
        super().__init__()
        self.g_ratio = g_ratio
        self.Tmax = Tmax
        self.horizon = horizon
        self.moves = moves
        self.search_on = search_on
        # Never read. It is here so that the published state dicts of models and of optimisers load.
        self.neighbor_filter = nn.Parameter(_published_filter(), requires_grad=False)
        self._options(height=1, width=1)  # Refuses a bad setting now, and not at the first batch.

    def forward(
        self,
        cost_maps: Tensor,
        start_maps: Tensor,
        goal_maps: Tensor,
        obstacles_maps: Tensor,
        store_intermediate_results: bool = False,
        *,
        heuristic_maps: Tensor | None = None,
    ) -> AstarOutput:
        """Takes B x 1 x H x W tensors. Start and goal are one-hot, and 0 in `obstacles_maps` is a wall.

        `heuristic_maps` replaces the usual estimate of each cell's distance to the goal.
        """
        search = self._search
        # `torch.compile` cannot trace the engine. As a decorator, this would load the compiler for everyone.
        if compiler := sys.modules.get("torch._dynamo"):
            search = compiler.disable(search)
        return search(
            cost_maps, start_maps, goal_maps, obstacles_maps, heuristic_maps, store_intermediate_results
        )

    def _search(
        self,
        cost_maps: Tensor,
        start_maps: Tensor,
        goal_maps: Tensor,
        obstacles_maps: Tensor,
        heuristic_maps: Tensor | None,
        keep_steps: bool,
    ) -> AstarOutput:
        problems = read_problems(cost_maps, start_maps, goal_maps, obstacles_maps, heuristic_maps)
        options = self._options(*cost_maps.shape[-2:])
        try:
            problems = place(problems, options, self.search_on)
            self.search_device = problems.cost.device
            search = run_search(problems, options)
        except Exception as error:
            if is_out_of_memory(error):
                _watchers.report_failed_search(problems, options)
            raise
        kept = _watchers.report_search(search)

        # A 16-bit history could not be summed to its number of steps.
        dtype = torch.float64 if cost_maps.dtype == torch.float64 else torch.float32
        histories = differentiable_histories(search, dtype)
        if kept is not None:
            kept.await_gradient(histories)
        histories = histories.to(cost_maps.device)
        paths = search.paths.unsqueeze(1).to(cost_maps.device).long()
        steps = IntermediateResults(search, histories, paths) if keep_steps else []
        return AstarOutput(histories, paths, steps)

    def extra_repr(self) -> str:
        return f"g_ratio={self.g_ratio}, Tmax={self.Tmax}, horizon={self.horizon!r}, moves={self.moves!r}"

    def _options(self, height: int, width: int) -> _engine.Options:
        if not 0 < self.Tmax <= 1:
            raise ValueError(f"Tmax must be above 0 and at most 1, not {self.Tmax}")
        check_search_on(self.search_on)
        max_steps = max(int(self.Tmax * width * max(height, width)), 1) if self.training else None
        return _engine.Options(self.g_ratio, str(self.moves), str(self.horizon), max_steps)

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, *rest: Any, **named: Any
    ) -> None:
        loaded = state_dict.get(prefix + "neighbor_filter")
        if loaded is not None and not torch.equal(loaded, _published_filter().to(loaded)):
            warnings.warn(
                f"{prefix}neighbor_filter is not the published one, and has no effect here: "
                f"the neighbours follow from moves={self.moves!r}",
                stacklevel=1,
            )
        super()._load_from_state_dict(state_dict, prefix, *rest, **named)


def _published_filter() -> Tensor:
    return torch.tensor([[[[1.0, 1.0, 1.0], [1.0, 0.0, 1.0], [1.0, 1.0, 1.0]]]])
