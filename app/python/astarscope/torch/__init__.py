"""Differentiable A* for PyTorch, a recorder of training runs, and batch splitting."""

from astarscope.torch._astar import AstarOutput, DifferentiableAstar
from astarscope.torch._black_box import BlackBoxPath
from astarscope.torch._coarse import guide_heuristic, shortest_distances
from astarscope.torch._encoders import Architecture, Encoder, GuideOutput, new_encoder
from astarscope.torch._evaluation import evaluate
from astarscope.torch._model_files import load_encoder, save_encoder
from astarscope.torch._problem_sets import MapProblems, ProblemSet, load_problems
from astarscope.torch._recorder import Recorder
from astarscope.torch._splitter import BatchSplitter

__all__ = [
    "Architecture",
    "AstarOutput",
    "BatchSplitter",
    "BlackBoxPath",
    "DifferentiableAstar",
    "Encoder",
    "GuideOutput",
    "MapProblems",
    "ProblemSet",
    "Recorder",
    "evaluate",
    "guide_heuristic",
    "load_encoder",
    "load_problems",
    "new_encoder",
    "save_encoder",
    "shortest_distances",
]
