"""Run a PyTorch script unedited, record its memory by source line, and say what to change."""

import argparse
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from astarscope import _profiler
from astarscope._commands import report
from astarscope._imports import when_imported
from astarscope._script import Script

if TYPE_CHECKING:
    from astarscope.torch._tracing.script_recorder import ScriptRecorder


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] (SCRIPT | -m MODULE) [ARGUMENTS ...]"
    parser.add_argument("--run", type=Path, metavar="FILE.jsonl", help="keep the recording in this run file")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="write the diagnosis as a page too")
    parser.add_argument("--force", action="store_true", help="replace files that AstarScope did not write")
    parser.add_argument("--quiet", action="store_true", help="do not print the diagnosis at the end")
    parser.add_argument(
        "--budget", metavar="SIZE", help="run out of memory as a card of this size would, like 8GiB"
    )
    parser.add_argument("--device", help="cpu or cuda:N (default: the one that the script trains on)")
    Script.add_options(parser)


def run(options: argparse.Namespace) -> int | str | None:
    script = Script.of(options)
    budget = None if options.budget is None else _profiler.parse_bytes(options.budget)
    kind, _, index = (options.device or "cpu").partition(":")
    if kind not in ("cpu", "cuda") or not (index or "0").isdigit():
        raise ValueError(f"only the memory of 'cpu' and 'cuda:N' can be recorded, not of '{options.device}'")
    if options.run is not None and options.run.suffix != ".jsonl":  # Or a slip would take the script's place.
        raise ValueError(f"the run file's name must end in .jsonl, unlike '{options.run}'")

    if options.report:
        options.report = _of_this_rank(options.report).absolute()
        report.check(options.report, force=options.force)

    process = os.getpid()
    path = _of_this_rank(options.run).absolute() if options.run else _temporary_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    _profiler.RunFile(path, 0, 0, options.force)  # A refusal should come before the script starts.
    recorders: list[ScriptRecorder] = []

    def start_recording() -> None:
        from astarscope.torch._tracing.script_recorder import ScriptRecorder

        recorder = ScriptRecorder(path, options.device, script, budget=budget, force=options.force)
        recorder.__enter__()
        recorders.append(recorder)

    # The script may set PyTorch's environment first, so it is the one to import it.
    with ExitStack() as undo:
        when_imported(undo, "torch", start_recording)
        ending = script.run()
    if os.getpid() != process:  # A child that the script forked has nothing to record.
        return script.exit_status(ending)

    for recorder in recorders:
        recorder.finish(ending)
    try:
        return script.exit_status(ending)
    finally:
        _conclude(path if recorders else None, options)
        if options.run is None:
            shutil.rmtree(path.parent, ignore_errors=True)


def _of_this_rank(path: Path) -> Path:
    """A launcher's ranks have not joined their group yet, so only the environment can tell them apart."""
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        return path.with_stem(f"{path.stem}.rank{os.environ.get('RANK', '0')}")
    return path


def _temporary_file() -> Path:
    # Not through `tempfile.gettempdir`, which would settle the script's choice too.
    return Path(tempfile.mkdtemp(prefix="astarscope-", dir=os.environ.get("TMPDIR", "/tmp")), "run.jsonl")


def _conclude(path: Path | None, options: argparse.Namespace) -> None:
    stream = sys.__stderr__ or sys.stderr  # The script may have redirected its own.
    try:
        if path is None:
            print("astarscope: the script never imported PyTorch, so nothing was recorded.", file=stream)
        elif not options.quiet:
            print(f"\nAstarScope's diagnosis\n{_profiler.Diagnosis(path).briefly()}", end="", file=stream)
        if path and options.report:
            report.write([path], options.report)
    except (OSError, ValueError) as error:  # The exit status is the script's.
        print(f"astarscope: {error}", file=stream)
