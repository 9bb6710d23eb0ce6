"""Runs under tests/support/fault_shim.cpp, and spoils each of a recorder's writes in turn.

Each attempt has a folder, KIND-NUMBER, in the one that is given. It starts as a copy of `before`, and ends
with a file `ended` that names the last epoch which `end_epoch` recorded without a warning.
"""

import itertools
import os
import shutil
import signal
import sys
import warnings
from pathlib import Path

from astarscope.torch import Recorder


def record(folder: Path, first_epoch: int) -> None:
    with (
        warnings.catch_warnings(record=True) as caught,
        Recorder(folder / "runs/run.jsonl", "cpu", first_epoch=first_epoch) as recorder,
    ):
        for epoch in range(first_epoch, first_epoch + 2):
            recorder.step(0.5)
            recorder.end_epoch()
            if not caught:
                (folder / "ended").write_text(str(epoch))


def strikes(folder: Path, kind: str, at: int, first_epoch: int) -> bool:
    shutil.copytree(folder.parent / "before", folder / "runs")
    (folder / "ended").write_text("0")
    if os.fork() == 0:
        os.environ.update(FAULT_FOLDER=str(folder / "runs"), FAULT=kind, FAULT_AT=str(at))
        record(folder, first_epoch)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.wait()[1])
    assert status in (0, -signal.SIGKILL), "a fault in the recording stopped the training"
    return (folder / "runs.struck").exists()


if __name__ == "__main__":
    for fault in ("fail", "full", str(int(signal.SIGKILL))):
        for number in itertools.count(1):
            if not strikes(Path(sys.argv[1]) / f"{fault}-{number}", fault, number, int(sys.argv[2])):
                break
