"""Acts when a program imports a module, so that nothing is imported for it any earlier."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib.machinery import ModuleSpec
from types import ModuleType


def when_imported(undo: ExitStack, name: str, act: Callable[[], None]) -> None:
    """Calls `act` as soon as the module is whole, which may be at once, unless `undo` closes first."""
    if name in sys.modules:
        act()
        return
    finder = _Finder(name, act)
    sys.meta_path.insert(0, finder)
    undo.callback(finder.leave)


class _Finder:
    def __init__(self, name: str, act: Callable[[], None]) -> None:
        self._name = name
        self._act = act

    def leave(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self._name:
            return None
        specs = (
            finder.find_spec(name, path, target) for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]
        )
        spec = next(filter(None, specs), None)
        if spec is None or spec.loader is None:
            return spec
        own_attributes, execute = vars(spec.loader), spec.loader.exec_module

        def execute_and_act(module: ModuleType) -> None:
            own_attributes.pop("exec_module", None)
            execute(module)
            self.leave()
            self._act()

        own_attributes["exec_module"] = execute_and_act
        return spec
