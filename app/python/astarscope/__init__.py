"""Differentiable A* in memory that does not grow with the steps.

This module needs only NumPy. See also `astarscope.torch` and `astarscope.lightning`.
"""

from astarscope import _engine
from astarscope._choices import Horizon, Moves, SearchOn
from astarscope._numpy import SearchResult, search

__all__ = ["Horizon", "Moves", "SearchOn", "SearchResult", "search"]
__version__ = _engine.version
