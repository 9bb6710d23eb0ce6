"""The cheapest path as a layer, with the gradient of Vlastelica et al. (ICLR 2020)."""

import math
import sys
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from astarscope import _engine
from astarscope._choices import Moves, SearchOn
from astarscope.torch import _watchers
from astarscope.torch._passes import Search, run_search
from astarscope.torch._placement import check_search_on, place
from astarscope.torch._problems import Problems, check_maps, read_problems


class BlackBoxPath(nn.Module):
    """Gives the cheapest paths, differentiably by the costs.

    The backward pass adds `lambda_` times the loss's derivative by the path to the costs, and searches again.
    The gradient is the change of the path over `lambda_`.

    Args:
        lambda_: The default suits costs near 1, and a loss whose derivative by a cell is 1 or -1, as that
            of a summed Hamming distance is. Divide each map's costs by their mean over the target's cells
            that the path misses, or else the gradient can shrink them all to 0.
        moves, search_on: As for `DifferentiableAstar`.
    """

    def __init__(self, lambda_: float = 1.0, *, moves: Moves = "moore", search_on: SearchOn = "auto") -> None:
        super().__init__()
        self.lambda_ = lambda_
        self.moves = moves
        self.search_on = search_on
        self._options()  # Refuses a bad setting now, and not at the first batch.

    def forward(
        self, cost_maps: Tensor, start_maps: Tensor, goal_maps: Tensor, obstacles_maps: Tensor | None = None
    ) -> Tensor:
        """Takes B x 1 x H x W tensors, and gives 1 along each path with its ends, or all 0 for no path."""
        solve = self._solve
        if "torch._dynamo" in sys.modules:
            solve = torch.compiler.disable(solve)
        return solve(cost_maps, start_maps, goal_maps, obstacles_maps)

    def extra_repr(self) -> str:
        return f"lambda_={self.lambda_}, moves={self.moves!r}"

    def _solve(self, cost: Tensor, start: Tensor, goal: Tensor, obstacles: Tensor | None) -> Tensor:
        if obstacles is None:
            check_maps("cost_maps", cost)
            obstacles = torch.ones_like(cost, dtype=torch.bool)
        options = self._options()
        problems = place(read_problems(cost, start, goal, obstacles), options, self.search_on)
        search = run_search(problems, options)
        _watchers.report_search(search)
        paths: Tensor = _Paths.apply(problems.cost, search, self.lambda_)
        return paths.to(cost.device, torch.float64 if cost.dtype == torch.float64 else torch.float32)

    def _options(self) -> _engine.Options:
        if not 0 < self.lambda_ < math.inf:
            raise ValueError(f"lambda_ must be above 0 and finite, not {self.lambda_}")
        check_search_on(self.search_on)
        return _engine.Options(1.0, str(self.moves), "off", None)


class _Paths(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, cost: Tensor, search: Search, lambda_: float) -> Tensor:
        _, passable, *ctx.ends, _ = search.problems
        ctx.save_for_backward(cost, passable, search.paths)
        ctx.options, ctx.lambda_ = search.options, lambda_
        return search.paths.unsqueeze(1).float()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_path: Tensor) -> tuple[Tensor, None, None]:
        cost, passable, paths = ctx.saved_tensors
        pushed = (cost + ctx.lambda_ * by_path.squeeze(1)).clamp_(min=0).contiguous()
        if not pushed.isfinite().all():  # A gradient scaler overflows now and then, and looks for this.
            return torch.full_like(cost, math.nan), None, None
        moved = run_search(Problems(pushed, passable, *ctx.ends), ctx.options).paths
        return (moved.float() - paths) / ctx.lambda_, None, None
