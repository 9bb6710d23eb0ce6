"""Records a program that knows nothing of it."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from astarscope._script import Script
from astarscope.torch._recorder import Recorder

if TYPE_CHECKING:
    from astarscope.torch._tracing.profiler import Profiler


class ScriptRecorder(Recorder):
    def __init__(
        self, path: Path, device: str | None, script: Script, *, budget: int | None, force: bool
    ) -> None:
        super().__init__(path, device or "cpu", data=script.name, trace=True, budget=budget, force=force)
        self._device = None if device is None else self._device
        self._script = script
        self._has_stepped = False

    def finish(self, ending: BaseException | None) -> None:
        """Leaves the recorder once the program has ended, by this exception if any."""
        is_clean = ending is None or (isinstance(ending, SystemExit) and ending.code in (None, 0))
        if profiler := self._profiler:
            if (
                is_clean and not self._has_stepped and not profiler.refusals
            ):  # With no optimiser, it is one batch.
                self.step()
            profiler.see_return()
            if is_clean and self._script.sparse and not profiler.search:
                warnings.warn(
                    "--sparse found no class DifferentiableAstar with the published forward()", stacklevel=1
                )
        failure = None if is_clean else ending
        if isinstance(failure, SystemExit):  # Hydra, for one, catches the error and exits.
            failure = failure.__context__ or failure
        self.__exit__(None if failure is None else type(failure), failure, None)

    def step(self, loss: Any = None) -> None:
        self._has_stepped = True
        super().step(loss)

    def _watch_signals(self) -> None:
        """The script must find its signals as they would be."""

    def _watch_loop(self, profiler: "Profiler") -> None:
        from astarscope.torch._tracing.script_watcher import ScriptWatcher

        ScriptWatcher(self._undo, profiler, self)
        self._watch_searches(profiler, replace=self._script.sparse)
        if self._script.compact:
            profiler.search = {"search": "compact"}

    def _start_tracing(self) -> None:
        if self._script.compact:
            from astarscope.torch import compact_tape

            self._undo.enter_context(compact_tape())
        super()._start_tracing()

    def _cannot_trace(self, reason: str) -> None:
        warnings.warn(f"{reason} The script runs, but only its totals are recorded.", stacklevel=1)
