"""Finds the user's line behind a frame."""

import linecache
import os
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import FrameType
from typing import NamedTuple

import torch

import astarscope
from astarscope._run_file import Record

_PASSED_OVER = (
    *(f"{Path(package.__file__ or '').parent}{os.sep}" for package in (torch, astarscope)),
    "<frozen ",
    "<eval_with_key>",  # A graph that `torch.compile` has captured.
)
_LONGEST_SOURCE = 200


class Line(NamedTuple):
    file: str
    line: int
    function: str

    def record(self) -> Record:
        source = linecache.getline(self.file, self.line).strip()[:_LONGEST_SOURCE]
        return {**self._asdict(), "source": source}


UNLISTED = Line("", 0, "")


def users_frame(frame: FrameType | None) -> FrameType | None:
    """The innermost one outside PyTorch and this package."""
    while frame is not None and (
        frame.f_code.co_filename.startswith(_PASSED_OVER)
        or str(frame.f_globals.get("__name__")).startswith("torch._inductor.")  # Code that it generates.
    ):
        frame = frame.f_back
    return frame


def line_of(frame: FrameType | None) -> Line:
    return UNLISTED if frame is None else Line(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)


def lines_to(frame: FrameType) -> list[Line]:
    """The user's part of the stack, innermost last."""
    return _users_lines(traceback.walk_stack(frame))[::-1]


def lines_of(error: BaseException) -> list[Line]:
    return _users_lines(traceback.walk_tb(error.__traceback__))


def _users_lines(frames: Iterable[tuple[FrameType, int]]) -> list[Line]:
    return [line_of(frame)._replace(line=line) for frame, line in frames if users_frame(frame) is frame]
