"""Finds the reference cycle that holds tensors which no name reaches, without collecting it."""

import gc
from collections import deque
from collections.abc import Iterator
from types import FrameType, FunctionType, ModuleType
from typing import NamedTuple

import torch

from astarscope.torch._tracing.keepers import references
from astarscope.torch._tracing.lines import Line
from astarscope.torch._tracing.storages import PLAIN_TENSORS, Storages

_MOST_REFERRERS = 200
_MOST_STARTS = 8
_MOST_LEVELS = 6
_LARGEST_CYCLE = 2000


class Cycle(NamedTuple):
    kinds: list[type]
    attributes: set[str]
    """Those that it runs through."""
    frame: Line | None
    """Where it passes through a function that has returned, as a kept exception's does."""


def find_cycle(storages: Storages, unnamed: set[tuple[int, int]]) -> Cycle | None:
    """Climbs from the oldest tensors in those blocks, which are the least likely to be in use."""
    with torch._C.DisableTorchFunction():
        blocks = [
            (block, each)
            for each in gc.get_objects()
            if type(each) in PLAIN_TENSORS and (block := storages.block_of(each))
        ]
    oldest = sorted(
        (block.number, id(each), each)
        for block, each in blocks
        if (id(block.ledger), block.number) in unnamed
    )
    level: list[object] = [each for *_, each in oldest[:_MOST_STARTS]]
    del blocks, oldest
    seen = {id(level)}
    for _ in range(_MOST_LEVELS if level else 0):
        level = [each for each in gc.get_referrers(*level) if id(each) not in seen and _is_data(each)][
            :_MOST_REFERRERS
        ]
        seen |= {id(level), *map(id, level)}
        for each in level:
            if members := _cycle_through(each):
                return _describe(members)
    return None


def _is_data(value: object) -> bool:
    is_namespace = type(value) is dict and "__builtins__" in value
    return gc.is_tracked(value) and not is_namespace and not issubclass(type(value), (type, ModuleType))


def _cycle_through(start: object) -> list[object]:
    came_from: dict[int, object] = {}
    waiting = deque([start])
    while waiting and len(came_from) < _LARGEST_CYCLE:
        value = waiting.popleft()
        for child in _referents(value):
            if child is start:
                members = [value]
                while members[-1] is not start:
                    members.append(came_from[id(members[-1])])
                return members
            if id(child) not in came_from:
                came_from[id(child)] = value
                waiting.append(child)
    return []


def _referents(value: object) -> Iterator[object]:
    return filter(
        _is_data, (value.__closure__ or ()) if type(value) is FunctionType else gc.get_referents(value)
    )


def _describe(members: list[object]) -> Cycle:
    reader, ids = references.Reader(), set(map(id, members))
    attributes = {
        step.name
        for member in members
        for step, child in reader.children(member, named_only=True)
        if step and step.kind == "attribute" and id(child) in ids
    }
    codes = (member.f_code for member in members if type(member) is FrameType)
    frame = next((Line(code.co_filename, code.co_firstlineno, code.co_name) for code in codes), None)
    return Cycle([type(member) for member in members], attributes, frame)
