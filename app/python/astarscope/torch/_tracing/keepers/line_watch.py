"""Watches the user's code line by line for a while, to see after which line a path holds more."""

import sys
import traceback
from dataclasses import dataclass
from types import FrameType
from typing import Any

import torch
from torch import Tensor

from astarscope.torch._tracing.keepers import references
from astarscope.torch._tracing.keepers.graphs import edge_of
from astarscope.torch._tracing.keepers.references import Path
from astarscope.torch._tracing.lines import (
    UNLISTED,
    Line,
    Origin,
    frames_behind,
    is_users,
    line_of,
    origin_of,
)

_MOST_LINES = 1000


@dataclass
class Sighting:
    line: Line
    is_in_hook: bool


class LineWatch:
    """It stands back if a debugger or a coverage tool is tracing already."""

    def __init__(self) -> None:
        self.sightings: dict[Path, Sighting] = {}
        self.lines: dict[Line, None] = {}
        """Those that ran while it watched, in the order in which they first did."""
        self._signs: dict[Path, object] = {}
        self._reader = references.Reader()
        self._latest = Sighting(UNLISTED, is_in_hook=False)
        self._is_on = False
        self._needs_lines = False

    def watch(self, paths: list[Path], *, needs_lines: bool = False) -> None:
        """In place of the earlier ones. With `needs_lines`, it goes on after the last sighting."""
        self.stop()
        self._needs_lines = needs_lines
        if not paths or sys.gettrace() is not None:
            return
        frame = sys._getframe(1)
        self._signs = {path: self._sign_of(path, frame) for path in paths}
        self._latest = Sighting(line_of(frames_behind(frame)[1]), is_in_hook=False)
        self._is_on = True
        sys.settrace(self._on_call)
        for each in _users_frames(frame):
            each.f_trace = self._on_event

    def stop(self) -> None:
        if not self._is_on:
            return
        self._is_on = False
        if sys.gettrace() == self._on_call:
            sys.settrace(None)
        for frame in _users_frames(sys._getframe()):
            if frame.f_trace == self._on_event:
                frame.f_trace = None
            references.locals_of(frame)  # Drops the copy that tracing left.

    def _on_call(self, frame: FrameType, event: str, _argument: object) -> Any:
        if origin_of(frame.f_code.co_filename) is not Origin.USER or not (self._signs or self._needs_lines):
            return None
        return self._on_event(frame, event, None)

    def _on_event(self, frame: FrameType, event: str, _argument: object) -> Any:
        for path, earlier in list(self._signs.items()):
            sign = self._signs[path] = self._sign_of(path, frame)
            if _has_grown(earlier, sign):
                self.sightings[path] = self._latest
                del self._signs[path]
        running = frames_behind(frame.f_back)[1] if event == "return" else frame
        self._latest = Sighting(line_of(running), _is_hook(running))
        if event == "line" and len(self.lines) < _MOST_LINES:
            self.lines[self._latest.line] = None
        return self._on_event

    def _sign_of(self, path: Path, frame: FrameType) -> object:
        """A container's length, or what tells one tensor from the next. None if the path leads nowhere."""
        _, name, scope = path[0]
        if isinstance(scope, str):
            value = references.namespace_of(sys.modules.get(scope)).get(name)
        else:
            frames = (
                each for each, _ in traceback.walk_stack(frame) if references.scope_of(each.f_code) == scope
            )
            value = next((each.f_locals.get(name) for each in frames), None)
        for step in path[1:]:
            value = self._reader.follow(value, step)
        if not issubclass(type(value), Tensor):
            return references.length_of(value)
        with torch._C.DisableTorchFunction():
            return edge_of(value)[1], Tensor.numel(value)  # type: ignore[arg-type]


def _has_grown(earlier: object, sign: object) -> bool:
    if isinstance(earlier, int) and isinstance(sign, int):
        return sign > earlier
    if isinstance(earlier, tuple) and isinstance(sign, tuple):
        return bool(sign[1] > earlier[1] or (sign[0] is not None and sign[0] != earlier[0]))
    return False


def _users_frames(frame: FrameType) -> list[FrameType]:
    return [each for each, _ in traceback.walk_stack(frame) if is_users(each)]


def _is_hook(frame: FrameType | None) -> bool:
    if frame is None or frame.f_back is None or frame.f_code.co_name in ("forward", "backward"):
        return False
    caller = frame.f_back.f_code
    if caller.co_filename.endswith("torch/nn/modules/module.py"):
        return caller.co_name in ("inner", "_call_impl")
    return caller.co_filename.endswith(
        ("torch/utils/hooks.py", "torch/autograd/graph.py", "torch/autograd/__init__.py")
    )
