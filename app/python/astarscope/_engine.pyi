from collections.abc import Callable, Sequence
from os import PathLike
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

class RunFile:
    """See core/storage/run_file.h. It is closed by an `end` record, or with its last reference."""

    def __init__(self, path: PathLike[str], after_epoch: int, is_sound: Callable[[bytes], bool]) -> None: ...
    def append(self, lines: bytes) -> None: ...
    def sync(self) -> None: ...
    @property
    def descriptor(self) -> int: ...
    @property
    def warning(self) -> str: ...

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
) -> tuple[list[str], list[int]]:
    """Fills the last three arguments, and returns the maps' statuses and steps."""

def backward(
    context: Context,
    options: Options,
    cost: _Array,
    log: Sequence[_Array],
    upstream: _Array,
    gradient: _Array,
) -> None: ...
def gpu_problem(index: int) -> str | None:
    """Why this build cannot use a GPU, or None if it can."""

def describe_host() -> tuple[str, int]:
    """The processor's name, and the bytes of memory that are available to this process."""

def trim_heap() -> None:
    """Returns the heap's free pages to the system."""
