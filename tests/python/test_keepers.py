"""The line to change, in scripts that leak and in scripts that only look as if they did."""

import gc
import re
from pathlib import Path

import pytest
import torch

from astarscope.torch import Recorder
from problems import ROOT
from profiling import explain, needs_tracing, profile_here

pytestmark = [pytest.mark.every_pytorch, needs_tracing, pytest.mark.filterwarnings("ignore")]

FOLDER = Path(__file__).with_name("leaks")
SCRIPTS = sorted(path for path in FOLDER.glob("*.py") if path.stem != "toy")
SHARED = ROOT / "../shared/cases/leaks"


@pytest.fixture
def diagnose(run_path, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)

    def run(script, *options):
        if "lightning" in script.stem:
            pytest.importorskip("lightning")
        profile_here("--run", run_path, "--quiet", "--device", "cpu", *options, script)
        return explain(run_path)

    return run


@pytest.mark.parametrize("script", [s for s in SCRIPTS if "healthy" not in s.stem], ids=lambda s: s.stem)
def test_the_fix_is_the_line_whose_edit_ends_the_growth(script, diagnose, tmp_path):
    lines = script.read_text().splitlines()
    ((index, mark),) = [
        (n, m) for n, line in enumerate(lines) if (m := re.match(r"( *).*# FIX (\w+): (.*)", line))
    ]
    found = diagnose(script)
    assert found["verdict"] == "retention"
    assert (found["fix"]["file"], found["fix"]["line"]) == (str(script), index + 2)
    assert found["keepers"][0]["cause"] == mark[2]

    lines[index + 1] = "\n".join(mark[1] + line for line in mark[3].split("\\n"))
    mended = tmp_path / script.name
    mended.write_text("\n".join(lines))
    after = diagnose(mended)
    assert (after["verdict"], after["fix"]) == ("flat", None)


@pytest.mark.parametrize("script", [s for s in SCRIPTS if "healthy" in s.stem], ids=lambda s: s.stem)
def test_a_healthy_script_gets_no_fix(script, diagnose):
    found = diagnose(script)
    assert (found["verdict"], found["fix"], found["keepers"]) == ("flat", None, [])


@pytest.mark.skipif(not SHARED.exists(), reason="../shared/cases is absent")
@pytest.mark.parametrize(
    ("name", "cause", "options"),
    [
        ("running_sum", "running_sum", []),
        ("lru_method", "cache", []),
        ("eval_outputs", "collected_outputs", []),
        ("eval_outputs", "collected_outputs", ["--budget", "30MiB"]),
        ("val_with_grad", "validation_with_grad", []),
        ("val_with_grad", "validation_with_grad", ["--budget", "30MiB"]),
        ("hook_store", "hook", []),
        ("rnn_state", "hidden_state", []),
    ],
)
def test_the_shared_leaks(diagnose, name, cause, options):
    found = diagnose(SHARED / f"{name}.py", *options)
    assert found["fix"]["source"].endswith("# FIX")
    assert found["keepers"][0]["cause"] == cause
    assert (found["oom"] is not None) == bool(options)


def test_a_keeper_has_its_path_and_its_bytes(diagnose):
    assert diagnose(FOLDER / "history_of_losses.py")["keepers"][0]["path"] == 'trainer.history["loss"]'
    (memo,) = diagnose(FOLDER / "memo_by_batch.py")["keepers"]
    assert (memo["path"], memo["bytes"] % 2**20) == ("memo", 0)
    assert memo["bytes"] >= 8 * 2**20  # As of the latest census.


def test_looking_runs_none_of_the_programs_code_and_keeps_nothing(run_path):
    calls = []

    class Meta(type):
        def __getattribute__(cls, name):
            calls.append(name)
            return super().__getattribute__(name)

    class Nosy(list, metaclass=Meta):
        __dict__ = property(lambda _: calls.append("__dict__"))

        def __getattribute__(self, name):
            calls.append(name)

        def __iter__(self):
            calls.append("__iter__")

        def __len__(self):
            calls.append("__len__")

    weight, kept = torch.ones(2**18, requires_grad=True), Nosy()
    with Recorder(run_path, "cpu", trace=True) as recorder:
        calls.clear()
        for _ in range(8):
            passing = weight.exp()
            with torch.autograd.graph.saved_tensors_hooks(lambda t: t, lambda t: calls.append("unpack")):
                list.append(kept, weight.sin().cos())
            recorder.step()
            watch = torch.multiprocessing.reductions.StorageWeakRef(passing.untyped_storage())
            del passing
            for _ in range(1):  # A line watch lets go at the next line.
                assert watch.expired()
    assert calls == []
    assert explain(run_path)["keepers"][0]["path"] == "kept"


def test_tracing_makes_no_cycle_that_holds_a_tensor(run_path):
    def batch():
        passing = weight.exp()
        kept.append(weight.detach() + 1)
        recorder.step()
        return torch.multiprocessing.reductions.StorageWeakRef(passing.untyped_storage())

    weight, kept = torch.ones(2**18, requires_grad=True), []
    gc.disable()
    try:
        with Recorder(run_path, "cpu", trace=True) as recorder:
            assert all(batch().expired() for _ in range(8))
    finally:
        gc.enable()
