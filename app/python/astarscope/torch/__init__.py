"""Differentiable A* for PyTorch, a compact tape, a recorder of training runs, and batch splitting."""

import torch as _torch  # noqa: F401  Under `profile`, this import starts a recorder, which needs the rest.

from astarscope.torch._astar import AstarOutput, DifferentiableAstar
from astarscope.torch._black_box import BlackBoxPath
from astarscope.torch._coarse import guide_heuristic, shortest_distances
from astarscope.torch._compact_tape import compact_tape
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
    "compact_tape",
    "evaluate",
    "guide_heuristic",
    "load_encoder",
    "load_problems",
    "new_encoder",
    "save_encoder",
    "shortest_distances",
]
