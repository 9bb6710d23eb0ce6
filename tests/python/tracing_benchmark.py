"""Times the tests' dense search at 400x200 with and without tracing: a step, and a whole training."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from astarscope.torch import Recorder
from dense_reference import dense_astar
from problems import rooms

STEPS = 100
EPOCHS = 50


def loss_of(cost, *maps):
    return dense_astar(cost, *maps, g_ratio=0.5, max_steps=STEPS, horizon="batch")[0].square().mean()


def train():
    encoder = nn.Sequential(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 1, 3, padding=1))
    optimiser = torch.optim.RMSprop(encoder.parameters(), 1e-3)
    loader = DataLoader(TensorDataset(*rooms(4, 200, 400)[1:]))
    for _ in range(EPOCHS):
        for start, goal, passable in loader:
            optimiser.zero_grad()
            loss_of(encoder(passable).sigmoid(), start, goal, passable).backward()
            optimiser.step()


def time_step(run):
    """Traced if there is a run to write."""
    cost, *maps = rooms(1, 200, 400)
    with Recorder(run, "cpu", trace=True) if run else nullcontext() as recorder:
        began = time.perf_counter()
        loss_of(cost.requires_grad_(), *maps).backward()
        if recorder:
            recorder.step()
        return (time.perf_counter() - began) / STEPS


def time_training(*launcher):
    """On one thread."""
    began = time.perf_counter()
    command = [sys.executable, *launcher, __file__, "train"]
    subprocess.run(command, check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    return time.perf_counter() - began


def main():
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder) / "run.jsonl"
        pairs = [(time_step(None), time_step(run)) for _ in range(10)][1:]
        plain, traced = map(statistics.median, zip(*pairs, strict=True))
        print(f"A step: {1000 * plain:.2f} ms, and {1000 * traced:.2f} ms traced: {traced / plain:.2f} times")
        # Side by side, so that a busy spell of the machine slows both alike.
        with ThreadPoolExecutor() as pool:
            profiled = pool.submit(
                time_training, "-m", "astarscope", "profile", "--run", run, "--device", "cpu"
            )
            plain, traced = time_training(), profiled.result()
        print(f"{EPOCHS} epochs: {plain:.1f} s, and {traced:.1f} s profiled: {traced / plain:.2f} times")
        print(f"The run file: {run.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    train() if sys.argv[1:] == ["train"] else main()
