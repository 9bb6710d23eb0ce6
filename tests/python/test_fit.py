"""`python -m astarscope fit`."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from astarscope import _profiler
from astarscope._fit.projection import Projection
from astarscope._fit.trace import CannotTellError, Search, Trace, unroll
from profiling import CUDA_GPUS, CUDA_PYTHON, ROOT, cuda_python, explain, needs_tracing, profile_here, python

pytestmark = needs_tracing

HERE = Path(__file__).parent
CARD = 2 * 2**30


def fit(*arguments, card=CARD, **options):
    ended = python("-m", "astarscope", "fit", "--card", card, "--json", *arguments, **options)
    assert ended.stdout, ended.stderr
    return json.loads(ended.stdout)


def trace_of(events, sizes, searches=()):
    return Trace(np.array(events), np.array([0, *sizes]), np.zeros(len(sizes) + 1, int), [{}], list(searches))


@pytest.mark.skipif(not CUDA_GPUS, reason="there is no GPU, and no mock of one")
@pytest.mark.parametrize("name", ["cnn", "unet", "transformer", "unrolled", "resnet", "autoencoder", "bert"])
def test_it_agrees_with_pytorchs_allocator(name):
    command = HERE / "fit_scripts.py", name, "{}"
    answer = fit(*command, launcher=[CUDA_PYTHON])
    largest, too_large = answer["largest"], math.floor(answer["largest"] / 0.95) + 1
    ran = cuda_python(HERE / "on_a_card.py", CARD, f"{largest},{too_large}", *command)
    peak, beyond = map(int, re.findall(r"peak (\d+)", ran.stdout))
    print(f"{name}: {largest} reserves {peak:,} bytes, and {answer['peak_reserved_bytes']:,} were predicted")
    assert (answer["peak_reserved_bytes"], beyond) == (pytest.approx(peak, rel=0.02), 0)


def test_a_search_is_projected_to_its_real_length(run_path):
    answer = fit(HERE / "traced_programs.py", "long_search")
    profile_here("--quiet", "--run", run_path, HERE / "traced_programs.py", "long_search")
    traced = explain(run_path)
    assert answer["search"]["steps"] == 400
    assert sum(holder["bytes"] for holder in answer["holders"] if holder["file"]) == pytest.approx(
        traced["peak_allocated_bytes"], rel=0.05
    )


SAVER = """
import os, shutil, subprocess, sys, torch
open("log.txt", "w").write("new")
open("history.txt", "a").write("more")
torch.save(torch.ones(1), "last.pt")
torch.save(torch.ones(1), "draft.pt")
os.replace("draft.pt", "best.pt")
shutil.rmtree("runs")
os.makedirs("runs/next")
subprocess.run("echo new > runs/next/a; echo new > notes.txt", shell=True, check=True)
subprocess.run("mv moved.txt elsewhere.txt; rm gone.txt", shell=True, check=True)
weight = torch.ones((), device="cuda", requires_grad=True)
optimiser = torch.optim.SGD([weight], lr=0)
for _ in range(5):
    (torch.ones(int(sys.argv[1]), 2**18, device="cuda") * weight).sum().backward()
    optimiser.step()
"""


def test_it_harms_no_file_and_works_for_a_card_larger_than_the_machine(tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "train.py").write_text(SAVER)
    for name in (
        "log.txt",
        "history.txt",
        "last.pt",
        "best.pt",
        "runs/1",
        "notes.txt",
        "moved.txt",
        "gone.txt",
    ):
        (tmp_path / name).write_text("precious")

    def files():
        return {path: path.is_dir() or path.read_bytes() for path in tmp_path.rglob("*")}

    before = files()
    answer = fit("--margin", "1GiB", "train.py", "{}", card="1025GiB", cwd=tmp_path)
    assert files() == before
    assert answer["largest"] == pytest.approx(2**20 / 2, abs=30)  # The ones and their product, a MiB a row.
    assert answer["holders"][0]["line"] == SAVER.count("\n") - 1


LIGHTNING = """import sys, torch
from lightning.pytorch import LightningModule, Trainer
from torch.utils.data import DataLoader
class Model(LightningModule):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.ones(()))
    def training_step(self, batch):
        return (batch * self.weight).sum()
    def validation_step(self, batch):
        return [row * self.weight for row in batch]
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0)
loaders = (DataLoader([torch.ones(2**18)] * count, int(sys.argv[1])) for count in (40, 4))
Trainer(accelerator="gpu").fit(Model(), *loaders)
"""


def test_lightning_needs_no_gpu_and_its_first_validation_does_not_count(tmp_path):
    (tmp_path / "train.py").write_text(LIGHTNING)
    answer = fit("--margin", "24MiB", "train.py", "{}", card="2GiB", cwd=tmp_path)
    assert answer["largest"] == pytest.approx(1000, rel=0.02)  # A row and its product, a MiB each.


def test_an_axis_as_long_as_a_trial_number_is_not_taken_for_the_batch(tmp_path):
    (tmp_path / "train.py").write_text(
        "import sys, torch\n"
        "weight = torch.ones((), requires_grad=True)\n"
        "optimiser = torch.optim.SGD([weight], lr=0)\n"
        "while True:\n"
        "    (torch.ones(int(sys.argv[1]), 2, 1024) * weight).sum(dim=1).mean().backward()\n"
        "    optimiser.step()\n"
    )
    assert fit(tmp_path / "train.py", "{}")["fits"]


def test_a_leak_is_named_beside_the_number():
    leaky, healthy = (
        python("-m", "astarscope", "fit", "--card", CARD, ROOT / "app/python/examples" / name, "{}").stdout
        for name in ("leaky_training.py", "image_classifier.py")
    )
    assert "holds only for the first batches" in leaky
    assert "The largest number" in healthy
    assert "first batches" not in healthy


def test_the_last_batch_is_repeated_since_holes_can_go_on_growing():
    # Each batch makes a block that it frees, and one that the next batch frees.
    trace = trace_of([1, 2, -1, 3, 4, -2, -3, 5, 6, -4, -5], [10, 20] * 3)
    trace.batch_ends = [3, 7, 11]
    events, originals = unroll(trace, 0)
    assert events[11:19].tolist() == [7, 8, -6, -7, 9, 10, -8, -9]
    assert trace.sizes[originals].tolist() == [0, *[10, 20] * 23]


def test_a_script_that_fails_gives_its_error_and_no_number(tmp_path):
    (tmp_path / "train.py").write_text("raise KeyError('no such data')")
    answer = fit(tmp_path / "train.py", "{}")
    assert (answer["largest"], "KeyError: 'no such data'" in answer["reason"]) == (None, True)


@pytest.mark.parametrize(
    ("rule", "trials"),
    [(lambda n: 512 * n, 2), (lambda n: 512 * n + 9000, 3), (lambda n: 512 * n * n + n, 4)],
)
def test_sizes_are_extended_by_the_rule_that_they_follow(rule, trials):
    projection = Projection(lambda number: trace_of([1, 2, -1], [rule(number), 77]), has_number=True)
    assert projection.requests(1000)[:, 1].tolist() == [rule(1000), 77, -rule(1000)]
    assert len(projection.traces) == trials


@pytest.mark.parametrize(
    ("trial", "reason"),
    [
        (lambda n: trace_of([1], [2**n * 1000]), "no simple rule"),
        (lambda n: trace_of(range(1, n + 1), [8] * n), "its operations"),
        (lambda n: trace_of([1], [8]), "size of no tensor"),
    ],
)
def test_it_says_why_it_cannot_tell(trial, reason):
    with pytest.raises(CannotTellError, match=reason):
        Projection(trial, has_number=True)


def test_an_unrolled_loop_asks_for_what_the_whole_loop_would():
    def loop(steps):
        """Each step keeps one block, makes one that passes, and replaces the state."""
        events, starts = [1], []
        for step in range(steps):
            kept, passing, state = range(3 * step + 2, 3 * step + 5)
            starts.append(len(events))
            events += [kept, passing, state, -passing, -(state - 3)]
        events += [-(3 * step + 2) for step in reversed(range(steps))]
        return trace_of(events, [300_000, *[700_000, 90_000, 300_000] * steps], [Search(steps, starts[2:5])])

    def requests(trace, steps):
        events, originals = unroll(trace, steps)
        return np.column_stack([abs(events), np.sign(events) * trace.sizes[originals[abs(events)]]])

    short, whole = requests(loop(8), 100), requests(loop(100), 100)
    assert short[:, 1].tolist() == whole[:, 1].tolist()
    assert _profiler.peak_reserved(short) == _profiler.peak_reserved(whole)
