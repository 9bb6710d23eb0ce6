"""Writes the format of docs/reference/run-files.md."""

import errno
import json
import math
import os
import warnings
import weakref
from pathlib import Path
from typing import Any

from astarscope import _profiler

Record = dict[str, Any]

FORMAT: Record = {"format": "astarscope-run", "version": 1}


class RunFile:
    """A run file that grows at its path, and keeps earlier runs by the program's own rules.

    A write that fails ends the recording with a warning, since the training is worth more than its record.
    """

    def __init__(self, path: Path, after_epoch: int, after_batch: int = 0, force: bool = False) -> None:
        """The first records are followed by the earlier file up to that epoch, and batch of the next."""
        self._file: _profiler.RunFile | None = None
        self._is_started = False
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = _profiler.RunFile(path, after_epoch, after_batch, force)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            self._give_up(error)
        _open_files.add(self)

    def write(self, *records: Record) -> None:
        if self._file is None:
            return
        try:
            # A name from a file system can hold bytes that are not UTF-8.
            self._file.append("".join(map(_line, records)).encode(errors="replace"))
            if not self._is_started and self._file.warning:
                warnings.warn(self._file.warning, stacklevel=1)
            self._is_started = True
            if records[-1]["type"] == "epoch":  # A checkpoint is likely to follow.
                self._file.sync()
        except OSError as error:
            self._give_up(error)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._file = None

    def _give_up(self, error: OSError) -> None:
        self.close()
        warnings.warn(f"Recording stops: {error.strerror or error}", stacklevel=1)


_open_files: weakref.WeakSet[RunFile] = weakref.WeakSet()


def _leave_files_to_the_parent() -> None:
    """A data loader's workers would otherwise hold a file's lock for as long as they live."""
    for run in _open_files:
        if run._file is not None and run._file.descriptor >= 0:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), run._file.descriptor, inheritable=False)


os.register_at_fork(after_in_child=_leave_files_to_the_parent)


def _line(record: Record) -> str:
    """Leaves out what is unknown, and the NaN and infinity that JSON cannot hold."""
    known = {
        key: value
        for key, value in record.items()
        if value is not None and (not isinstance(value, float) or math.isfinite(value))
    }
    return json.dumps(known, ensure_ascii=False, separators=(",", ":")) + "\n"
