from collections.abc import Callable, Sequence
from typing import TypeAlias

_Array: TypeAlias = object  # C-contiguous, and either a DLPack capsule or able to make one.

version: str

class Options:
    def __init__(self, g_ratio: float, moves: str, horizon: str, max_steps: int | None) -> None: ...
    @property
    def g_ratio(self) -> float: ...
    @property
    def moves(self) -> str: ...
    @property
    def horizon(self) -> str: ...
    @property
    def max_steps(self) -> int | None: ...
    def log_widths(self, height: int, width: int) -> tuple[int, int]:
        """The length of a map's row in the log's `states`, and in its `order` and `relaxed`."""

class Context:
    def __init__(self, allocate: Callable[[int], _Array], threads: int = 0, stream: int = 0) -> None: ...

def forward(
    context: Context,
    options: Options,
    cost: _Array,
    passable: _Array,
    starts: Sequence[Sequence[int]],
    goals: Sequence[Sequence[int]],
    log: Sequence[_Array],
    histories: _Array,
    paths: _Array,
    heuristic: _Array | None = None,
) -> tuple[list[str], list[int]]:
    """Fills `log`, `histories` and `paths`, and returns the maps' statuses and steps."""

def backward(
    context: Context,
    options: Options,
    cost: _Array,
    log: Sequence[_Array],
    upstream: _Array,
    gradient: _Array,
    heuristic: _Array | None = None,
) -> None: ...

# The arrays of the coarse layers are those of one map, on the host, with their channels last.
def grid_distances(lengths: _Array, seeds: _Array, distances: _Array) -> None: ...
def grid_gradient(lengths: _Array, seeds: _Array, by_lengths: _Array, by_nodes: _Array) -> None:
    """Adds to `by_lengths`. `by_nodes` comes as the derivative by distances, and leaves as that by seeds."""

class GuidedGoal:
    def __init__(
        self, edges: _Array, ramps: _Array, passable: _Array, goal: Sequence[int], moves: str
    ) -> None: ...
    def estimate(self, estimates: _Array) -> None: ...
    def add_gradient(self, by_estimates: _Array, by_edges: _Array, by_ramps: _Array) -> None: ...

def gpu_problem(index: int) -> str | None:
    """Why this build cannot use a GPU, or None if it can."""

def describe_host() -> tuple[str, int]:
    """The processor's name, and the bytes of memory that are available to this process."""

def parse_bytes(text: str) -> int:
    """Reads a size like 512MiB, as the program does."""

def trim_heap() -> None:
    """Returns the heap's free pages to the system."""
