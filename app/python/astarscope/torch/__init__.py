"""Differentiable A* for PyTorch, a recorder of training runs, and batch splitting."""

from astarscope.torch._astar import AstarOutput, DifferentiableAstar
from astarscope.torch._coarse import guide_heuristic, shortest_distances
from astarscope.torch._recorder import Recorder
from astarscope.torch._splitter import BatchSplitter

__all__ = [
    "AstarOutput",
    "BatchSplitter",
    "DifferentiableAstar",
    "Recorder",
    "guide_heuristic",
    "shortest_distances",
]
