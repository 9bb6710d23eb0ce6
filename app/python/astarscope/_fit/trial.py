"""Runs the script once, in a process that cannot change the files that were there before it."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from astarscope import _profiler
from astarscope._fit.trace import CannotTellError, Trace
from astarscope._script import Script

_GUARD = Path(_profiler.__file__).with_name("libwrite_guard.so")
_LINES_OF_OUTPUT = 12


def run_trial(script: Script, *, seconds_for_maps: float = 0) -> Trace:
    with tempfile.TemporaryDirectory(prefix="astarscope-") as name:
        folder = Path(name)
        (folder / "guard").mkdir()
        (folder / "guard.so").symlink_to(_GUARD)  # LD_PRELOAD cannot hold a path with a space.
        (folder / "request").write_bytes(pickle.dumps((script, seconds_for_maps)))
        environment = os.environ | {
            "ASTARSCOPE_GUARD": str(folder / "guard"),
            "LD_PRELOAD": f"{folder / 'guard.so'} {os.environ.get('LD_PRELOAD', '')}",
            "CUDA_VISIBLE_DEVICES": "",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        with (folder / "output").open("wb") as output, (folder / "answer").open("wb") as answer:
            command = [
                sys.executable,
                "-m",
                "astarscope._fit.child",
                str(folder / "request"),
                str(answer.fileno()),
            ]
            child = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[answer.fileno()],
                start_new_session=True,
            )
        try:
            child.wait()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)  # Its data loaders' workers too.
            child.wait()
            _remove_new_files(folder / "guard")
        return _answer_in(folder, child.returncode)


def _answer_in(folder: Path, status: int) -> Trace:
    answer = (folder / "answer").read_bytes()
    outcome = (
        pickle.loads(answer)
        if answer
        else f"the script ended with status {status} before it had trained for three batches"
    )
    if isinstance(outcome, Trace):
        return outcome
    last = (folder / "output").read_text(errors="replace").splitlines()[-_LINES_OF_OUTPUT:]
    raise CannotTellError(
        "\n    ".join([f"{outcome}. Its output ends with:", *last]) if last and not answer else outcome
    )


def _remove_new_files(guard: Path) -> None:
    """The guard has left a link to each, named by its device and inode: see write_guard.cpp."""
    for path, link in sorted(((link.readlink(), link) for link in guard.glob("new-*")), reverse=True):
        with contextlib.suppress(OSError):
            found = path.lstat()
            if link.name == f"new-{found.st_dev}-{found.st_ino}":
                path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()
