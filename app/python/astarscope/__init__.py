"""Differentiable A* in memory that does not grow with the steps, and the diagnosis of recorded runs.

This module needs only NumPy. See also `astarscope.torch` and `astarscope.lightning`.
"""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from astarscope._choices import Horizon, Moves, SearchOn
from astarscope._profiler import version as __version__
from astarscope._recording import Recording, load

if TYPE_CHECKING:
    from astarscope._numpy import SearchResult, search

__all__ = ["Horizon", "Moves", "Recording", "SearchOn", "SearchResult", "__version__", "load", "search"]

# NumPy reads its environment when it loads, so under `profile` it must wait for the script's own import.
_MODULE_OF = {"SearchResult": "_numpy", "search": "_numpy"}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'astarscope' has no attribute {name!r}")
    return getattr(importlib.import_module(f"astarscope.{_MODULE_OF[name]}"), name)


def load_ipython_extension(shell: Any) -> None:
    """Adds `%%astarscope`, as importing the package in a notebook does too."""
    from astarscope._notebook import profile_cell

    shell.register_magic_function(profile_cell, "cell", "astarscope")


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
