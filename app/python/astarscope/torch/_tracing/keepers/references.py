"""Reads Python's references without running any property, hook or operator of the program's."""

import gc
import inspect
import os
import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice
from types import CodeType, FrameType, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from astarscope.torch._tracing.lines import Origin, origin_of

_NAMED_ITEMS = 32
"""Later ones count as part of their container."""
_LONGEST_KEY = 32

_SEQUENCES: tuple[Any, ...] = (list, tuple, deque)
_CONTAINERS: tuple[Any, ...] = (*_SEQUENCES, dict, set)


class Step(NamedTuple):
    """From an object to one that it refers to. A path's first step is a variable."""

    kind: str
    """`variable`, `attribute` or `item`."""
    name: Any
    scope: tuple[str, int] | str | None = None
    """Of a variable: its function's file and first line, or its module's name."""


Path = tuple[Step, ...]


def describe(path: Path) -> str:
    """As the program would write it, but with no key that could be a secret."""
    text = ""
    for kind, name, _ in path:
        if text.endswith("._modules"):
            text = text.removesuffix("._modules") + (f"[{name}]" if str(name).isdigit() else f".{name}")
        elif kind != "item":
            text += f".{name}" if text else name
        elif isinstance(name, int):
            text += f"[{name}]"
        else:
            is_word = name.replace("/", "_").replace("_", "a").isalpha() and name.islower()
            text += (
                f'["{name}"]'
                if is_word
                and not any(name in word for word in sys.argv[1:])
                and name not in os.environ.values()
                else "[…]"
            )
    return text


def scope_of(code: CodeType) -> tuple[str, int]:
    return code.co_filename, code.co_firstlineno


def locals_of(frame: FrameType) -> dict[str, Any]:
    """Before Python 3.13, a frame keeps the copy that it hands out, and so would keep old values alive."""
    if not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        return {}
    own = frame.f_locals
    names = dict(own)
    if type(own) is dict and sys.getrefcount(own) <= 3:  # The program has not asked for it too.
        own.clear()
    return names


class Modules:
    """The loaded ones. There are thousands, so they are listed again only when their number has changed."""

    def __init__(self) -> None:
        self._count = 0
        self.namespaces: dict[int, object] = {}
        """Of all of them, by their ids."""
        self.users: dict[str, dict[str, Any]] = {}

    def refresh(self) -> None:
        if self._count != len(sys.modules):
            everything = {name: namespace_of(module) for name, module in list(sys.modules.items())}
            self._count = len(everything)
            self.namespaces = {id(names): names for names in everything.values()}
            self.users = {name: names for name, names in everything.items() if _is_users(name, names)}


def _is_users(name: object, names: dict[str, Any]) -> bool:
    file = names.get("__file__")
    return name == "__main__" or (type(file) is str and origin_of(file) is Origin.USER)


def namespace_of(module: object) -> dict[str, Any]:
    names: dict[str, Any] = (
        vars(ModuleType)["__dict__"].__get__(module) if issubclass(type(module), ModuleType) else {}
    )
    return names


def length_of(value: object) -> int | None:
    """None for what is not a container."""
    return next((base.__len__(value) for base in _CONTAINERS if issubclass(type(value), base)), None)


def is_bounded(value: object) -> bool:
    return issubclass(type(value), deque) and vars(deque)["maxlen"].__get__(value) is not None


class Reader:
    """It remembers how each class keeps its attributes, so make a new one for each walk."""

    def __init__(self) -> None:
        self._layouts: dict[int, tuple[Any, Any, list[tuple[str, Any]]]] = {}

    def follow(self, value: object, step: Step) -> object:
        """None if the step leads nowhere now."""
        return next((child for own, child in self.children(value, named_only=True) if own == step), None)

    def children(self, value: Any, *, named_only: bool = False) -> Iterator[tuple[Step | None, object]]:
        """What has no step counts as part of `value`."""
        kind = type(value)
        if issubclass(kind, type):
            yield from _class_attributes(value)
        elif kind is FunctionType:
            yield from _function_values(value)
        elif not issubclass(kind, (ModuleType, CodeType)):
            container, dictionary, slots = self._layouts.get(id(kind)) or self._learn(kind)
            attributes = dictionary.__get__(value) if dictionary else {}
            yield from (
                (Step("attribute", name), child)
                for name, child in list(dict.items(attributes))
                if type(name) is str
            )
            for name, slot in slots:
                try:
                    yield Step("attribute", name), slot.__get__(value)
                except AttributeError:
                    continue
            if container:
                yield from _items(container, value, _NAMED_ITEMS if named_only else None)
            elif not named_only:
                yield from (
                    (None, child)
                    for child in gc.get_referents(value)
                    if child is not attributes and child is not kind
                )

    def _learn(self, kind: type) -> tuple[Any, Any, list[tuple[str, Any]]]:
        members = [
            item
            for base in _mro_of(kind)
            if "__module__" in _vars_of(base)
            for item in _vars_of(base).items()
        ]
        dictionaries = (_vars_of(base).get("__dict__") for base in _mro_of(kind))
        self._layouts[id(kind)] = layout = (
            next((base for base in _CONTAINERS if issubclass(kind, base)), None),
            next(
                (each for each in dictionaries if type(each) in (GetSetDescriptorType, MemberDescriptorType)),
                None,
            ),
            [
                (name, each)
                for name, each in members
                if type(each) is MemberDescriptorType and name != "__dict__"
            ],
        )
        return layout


_mro_of = vars(type)["__mro__"].__get__
_vars_of = vars(type)["__dict__"].__get__


def _items(container: Any, value: Any, most: int | None) -> Iterator[tuple[Step | None, object]]:
    if container is dict:
        for index, (key, child) in enumerate(list(islice(dict.items(value), most))):
            is_named = index < _NAMED_ITEMS and (
                type(key) is int or (type(key) is str and len(key) <= _LONGEST_KEY)
            )
            yield Step("item", key) if is_named else None, child
            yield None, key
        return
    items = list(islice(container.__iter__(value), most))
    if container is not set:
        yield from ((Step("item", index), child) for index, child in enumerate(items[:_NAMED_ITEMS]))
    # A data set may list a million names.
    yield from (
        (None, child) for child in filter(gc.is_tracked, items[0 if container is set else _NAMED_ITEMS :])
    )


def _class_attributes(kind: type) -> Iterator[tuple[Step, object]]:
    module = _vars_of(kind).get("__module__")
    if type(module) is str and _is_users(module, namespace_of(sys.modules.get(module))):
        yield from ((Step("attribute", name), child) for name, child in list(_vars_of(kind).items()))


def _function_values(function: FunctionType) -> Iterator[tuple[Step, object]]:
    code, defaults = function.__code__, function.__defaults__ or ()
    cells = zip(code.co_freevars, function.__closure__ or (), strict=False)
    values = [(name, child) for name, cell in cells for child in gc.get_referents(cell)]
    values += zip(code.co_varnames[code.co_argcount - len(defaults) :], defaults, strict=False)
    values += vars(function).items()
    yield from ((Step("attribute", name), child) for name, child in values)
