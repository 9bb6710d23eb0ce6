"""The cell magic."""

import argparse
import linecache
import shlex
import sys
import tempfile
from pathlib import Path

from astarscope import _profiler
from astarscope._recording import load
from astarscope._script import Script


def profile_cell(line: str, cell: str) -> None:
    """%%astarscope [--budget SIZE] [--sparse] [--compact] [--run FILE] shows the cell's profile."""
    from astarscope.torch._tracing.script_recorder import ScriptRecorder

    parser = argparse.ArgumentParser("%%astarscope")
    parser.add_argument("--run", type=Path)
    parser.add_argument("--budget", type=_profiler.parse_bytes)
    parser.add_argument("--device")
    for flag in ("--sparse", "--compact", "--force"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args(shlex.split(line))

    ipython = sys.modules["IPython"]
    shell = ipython.get_ipython()
    # The magic's own line counts, so that the numbers are those that the notebook shows.
    text = shell.transform_cell(f"pass\n{cell}").removeprefix("pass")
    name = f"<cell {shell.execution_count}>"
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    code = compile(text, name, "exec")

    with tempfile.TemporaryDirectory(prefix="astarscope-") as folder:
        path = options.run or Path(folder, f"{name.strip('<>')}.jsonl")
        script = Script([name], sparse=options.sparse, compact=options.compact)
        recorder = ScriptRecorder(path, options.device, script, budget=options.budget, force=options.force)
        recorder.__enter__()
        try:
            exec(code, shell.user_global_ns, shell.user_ns)
        except BaseException as error:
            recorder.finish(error)
            raise
        else:
            recorder.finish(None)
        finally:
            ipython.display.display(load(recorder.path))
