from typing import Literal

Moves = Literal["moore", "octile", "four"]
"""`moore` is Neural A*'s: eight neighbours at equal cost."""

Horizon = Literal["off", "limit", "batch"]
"""Until which step a map that has found its goal goes on adding to its gradient."""

SearchOn = Literal["auto", "gpu", "cpu"]
"""Where maps that are on a GPU are searched. `auto` times both places."""
