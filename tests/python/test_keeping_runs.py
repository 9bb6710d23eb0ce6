"""The recorder keeps earlier runs by the program's rules, which tests/storage covers in full."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from astarscope.torch import Recorder
from problems import ROOT


def record(path: Path, first: int, last: int) -> None:
    with Recorder(path, "cpu", first_epoch=first) as recorder:
        for _ in range(first, last + 1):
            recorder.step(1.0)
            recorder.end_epoch()


def epochs_in(path: Path) -> list[int]:
    whole_lines = path.read_bytes().split(b"\n")[:-1]
    return [record["epoch"] for record in map(json.loads, whole_lines) if record["type"] == "epoch"]


def test_a_resumed_run_keeps_its_epochs(
    run_path: Path, export_epochs: Callable[[Path], list[dict[str, str]]]
) -> None:
    record(run_path, 1, 40)
    record(run_path, 41, 42)
    assert list(run_path.parent.iterdir()) == [run_path]
    assert [int(row["epoch"]) for row in export_epochs(run_path)] == list(range(1, 43))


def test_a_damaged_line_is_left_out_with_a_warning(run_path: Path) -> None:
    record(run_path, 1, 2)
    run_path.write_bytes(run_path.read_bytes().replace(b'"loss"', b"\xff", 1))
    with pytest.warns(UserWarning, match="line 3 of .* is damaged"):
        record(run_path, 3, 3)
    assert epochs_in(run_path) == [1, 2, 3]


def test_an_error_before_the_first_step_leaves_the_earlier_run(run_path: Path) -> None:
    record(run_path, 1, 2)
    earlier = run_path.read_bytes()
    with pytest.raises(KeyError), Recorder(run_path, "cpu"):
        raise KeyError("lr")
    assert run_path.read_bytes() == earlier
    assert list(run_path.parent.iterdir()) == [run_path]


def test_a_model_is_not_replaced(tmp_path: Path) -> None:
    model = tmp_path / "model.pt"
    model.write_text("weights")
    with pytest.raises(ValueError, match="will not be replaced"):
        record(model, 1, 1)
    assert model.read_text() == "weights"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_only_a_living_recorder_holds_its_file(run_path: Path) -> None:
    (has_forked, says_so), (may_end, lets_it) = os.pipe(), os.pipe()
    with Recorder(run_path, "cpu"):
        with pytest.raises(OSError, match="another job is writing"):
            record(run_path, 1, 1)
        if (worker := os.fork()) == 0:
            os.write(says_so, b".")
            os.read(may_end, 1)
            os._exit(0)
        os.read(has_forked, 1)
    try:
        record(run_path, 1, 1)
    finally:
        os.write(lets_it, b".")
        os.waitpid(worker, 0)
    assert epochs_in(run_path) == [1]


def test_sigterm_is_recorded_and_still_ends_the_program(run_path: Path) -> None:
    program = f"""
import signal
from astarscope.torch import Recorder
with Recorder({str(run_path)!r}, "cpu"):
    try:
        signal.raise_signal(signal.SIGTERM)
    except BaseException:
        pass
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGTERM
    assert json.loads(run_path.read_text().splitlines()[-1])["outcome"] == "cancelled"


def test_another_programs_log_is_replaced_only_by_force(run_path: Path) -> None:
    run_path.write_text('{"type": "epoch", "epoch": 1}\n')
    with pytest.raises(ValueError, match="is not a run file"):
        record(run_path, 1, 1)
    with Recorder(run_path, "cpu", force=True):
        pass
    assert epochs_in(run_path) == []


@pytest.fixture(scope="module")
def fault_shim(tmp_path_factory: pytest.TempPathFactory) -> Path:
    library = tmp_path_factory.mktemp("shim") / "fault_shim.so"
    source = ROOT / "tests/support/fault_shim.cpp"
    subprocess.run(["c++", "-std=c++20", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


@pytest.mark.parametrize("first_epoch", [1, 4])
def test_no_fault_loses_an_epoch_or_the_earlier_run(
    tmp_path: Path, fault_shim: Path, first_epoch: int
) -> None:
    record(tmp_path / "before/run.jsonl", 1, 3)
    earlier = (tmp_path / "before/run.jsonl").read_bytes()
    driver = [sys.executable, Path(__file__).with_name("fault_driver.py"), tmp_path, str(first_epoch)]
    subprocess.run(driver, env={**os.environ, "LD_PRELOAD": str(fault_shim)}, check=True)

    attempts = [struck.parent for struck in tmp_path.glob("*/runs.struck")]
    assert len(attempts) >= 30
    for attempt in attempts:
        path, ended = attempt / "runs/run.jsonl", int((attempt / "ended").read_text())
        if first_epoch == 1 and earlier not in map(Path.read_bytes, path.parent.iterdir()):
            assert b'"outcome":"done"' in path.read_bytes(), attempt
        last = max(ended, first_epoch - 1)
        record(path, last + 1, last + 1)
        assert epochs_in(path) == list(range(1, last + 2)), attempt
        assert list(path.parent.iterdir()) == [path], attempt
