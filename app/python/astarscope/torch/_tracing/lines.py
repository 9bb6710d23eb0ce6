"""Finds the user's line behind a frame."""

import os
import sys
import sysconfig
import traceback
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from pathlib import Path
from types import FrameType
from typing import NamedTuple

import torch

import astarscope
from astarscope._run_file import Record
from astarscope._sources import source_of


class Line(NamedTuple):
    file: str
    line: int
    function: str
    """With no file, this says whose the memory is."""

    def record(self) -> Record:
        if not self.file:
            return {"file": "", "line": 0, "source": self.function}
        source = source_of(self.file)
        return {**self._asdict(), "file": source.name, "source": source.text_at(self.line), "key": source.key}


UNLISTED = Line("", 0, "")
UNTRACED = Line("", 0, "made while nothing was traced")


class Origin(IntEnum):
    MACHINERY = 0
    """PyTorch, this package and Python's own library."""
    LIBRARY = 1
    USER = 2


_MACHINERY = (
    *(f"{Path(package.__file__ or '').parent}{os.sep}" for package in (torch, astarscope)),
    "<frozen ",
    "<eval_with_key>",  # A graph that `torch.compile` has captured.
)


@cache
def origin_of(file: str) -> Origin:
    if file.startswith(_MACHINERY):
        return Origin.MACHINERY
    _, is_installed, inside = file.replace("dist-packages", "site-packages").rpartition("/site-packages/")
    if not is_installed:
        return Origin.MACHINERY if file.startswith(sysconfig.get_path("stdlib") + os.sep) else Origin.USER
    # The published planner is the subject wherever it is installed, and so is a program that is run with -m.
    running = getattr(sys.modules["__main__"].__spec__, "name", "").partition(".")[0]
    return Origin.USER if inside.partition("/")[0] in ("neural_astar", running) else Origin.LIBRARY


def is_users(frame: FrameType) -> bool:
    return _origin_of_frame(frame) is Origin.USER


def frames_behind(frame: FrameType | None) -> tuple[FrameType | None, FrameType | None]:
    """The innermost that is not machinery, and the innermost of the user's own, or else the first again."""
    innermost = None
    while frame is not None:
        if origin_of(frame.f_code.co_filename) and (origin := _origin_of_frame(frame)):
            innermost = innermost or frame
            if origin is Origin.USER:
                return innermost, frame
        frame = frame.f_back
    return innermost, innermost


def line_of(frame: FrameType | None) -> Line:
    return (
        UNLISTED
        if frame is None
        else Line(frame.f_code.co_filename, frame.f_lineno or 0, frame.f_code.co_name)
    )


def lines_to(frame: FrameType) -> list[Line]:
    """The user's part of the stack, innermost last."""
    return _users_lines(traceback.walk_stack(frame))[::-1]


def lines_of(error: BaseException) -> list[Line]:
    return _users_lines(traceback.walk_tb(error.__traceback__))


def _origin_of_frame(frame: FrameType) -> Origin:
    is_generated = str(frame.f_globals.get("__name__")).startswith("torch._inductor.")
    return Origin.MACHINERY if is_generated else origin_of(frame.f_code.co_filename)


def _users_lines(frames: Iterable[tuple[FrameType, int]]) -> list[Line]:
    return [line_of(frame)._replace(line=line or 0) for frame, line in frames if is_users(frame)]
