"""Runs a program as Python would, under a tracing recorder."""

import os
import runpy
import sys
import warnings
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType, TracebackType

import torch

from astarscope.torch import Recorder
from astarscope.torch._oom import is_out_of_memory
from astarscope.torch._tracing.lines import users_frame
from astarscope.torch._tracing.patches import hold_process_group
from astarscope.torch._tracing.published import search_sparsely, wrap_searches
from astarscope.torch._tracing.script_watcher import ScriptWatcher


def recorder_for(run: Path, program: str, device: str | None, budget: int | None, sparse: bool) -> Recorder:
    # A launcher's ranks have not joined their group yet, so only the environment can tell them apart.
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        run = run.with_stem(f"{run.stem}.rank{os.environ.get('RANK', '0')}")
    if device is None:
        gpus = torch.cuda.device_count()
        device = f"cuda:{int(os.environ.get('LOCAL_RANK', '0')) % gpus}" if gpus else "cpu"
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise ValueError(f"PyTorch finds no GPU, so the memory of '{device}' cannot be recorded")
    return Recorder(
        run.absolute(),
        device,
        data=program,
        engine="sparse" if sparse else "dense",
        trace=True,
        budget=budget,
    )


def profile(recorder: Recorder, command: list[str], *, is_module: bool, sparse: bool) -> int | str | None:
    """Leaves the recorder, which has been entered. Gives what the program would pass to `sys.exit`."""
    ending: BaseException | None = None
    with ExitStack() as undo:
        watcher = ScriptWatcher(undo, recorder)
        process_group = hold_process_group(undo)
        swapped = wrap_searches(undo, search_sparsely) if sparse else []
        try:
            _run(command, is_module)
        except BaseException as error:
            ending = error
    if ending is None or not is_out_of_memory(ending):
        watcher.finish()
    is_clean = isinstance(ending, SystemExit) and ending.code in (None, 0)
    failure = None if is_clean else ending
    recorder.__exit__(None if failure is None else type(failure), failure, None)
    process_group.clear()

    if sparse and not swapped and failure is None:
        warnings.warn(
            "--sparse found no class DifferentiableAstar with the published forward()", stacklevel=1
        )
    if ending is None or isinstance(ending, SystemExit):
        return None if ending is None else ending.code
    if not isinstance(ending, Exception):
        raise ending
    ending.__traceback__ = _from_the_program_on(ending.__traceback__)
    sys.excepthook(type(ending), ending, ending.__traceback__)
    return 1


def _run(command: list[str], is_module: bool) -> None:
    sys.argv = list(command)
    if is_module:
        runpy.run_module(command[0], run_name="__main__", alter_sys=True)
        return
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = str(Path(command[0]).resolve().parent)
    # Unlike Python itself, `runpy` would leave the file's name relative, or else change `sys.argv[0]`.
    script = Path(command[0]).absolute()
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(script)
    exec(compile(script.read_bytes(), script, "exec"), vars(module))


def _from_the_program_on(trace: TracebackType | None) -> TracebackType | None:
    while trace is not None and users_frame(trace.tb_frame) is not trace.tb_frame:
        trace = trace.tb_next
    return trace
