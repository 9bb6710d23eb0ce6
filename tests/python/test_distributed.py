"""Two gloo ranks on loopback. Run as a script, this file is one of the ranks."""

import gc
import os
import socket
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
import torch
import torch.distributed as dist
import torch.distributed.nn  # If PyTorch imported this later, it would hold the process group for good.
from torch.nn.parallel import DistributedDataParallel

from astarscope.torch import BatchSplitter
from problems import ROOT, Planner, scattered

MAPS = scattered(8)[1:]


def torchrun(script, folder, **variables):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    environment = {**os.environ, "GLOO_SOCKET_IFNAME": "lo", **variables}
    command = [*launcher, "--master-addr=127.0.0.1", f"--master-port={port}", script, folder]
    subprocess.run(command, env=environment, check=True, timeout=600)


def gradients_of(planner):
    return [parameter.grad for parameter in planner.encoder.parameters()]


def test_the_gradient_equals_that_of_one_process(tmp_path):
    torchrun(__file__, tmp_path, CUDA_VISIBLE_DEVICES="")
    planner = Planner()
    planner(*MAPS).backward()
    for rank in range(2):
        for actual, expected in zip(torch.load(tmp_path / f"{rank}.pt"), gradients_of(planner), strict=True):
            assert (actual - expected).abs().max() < 1e-5 * expected.abs().max()


def test_each_rank_of_the_example_records_its_own_file(tmp_path, read_run):
    torchrun(ROOT / "app/python/examples/distributed.py", tmp_path)
    paths = sorted(tmp_path.iterdir())
    assert [path.name for path in paths] == ["run.rank0.jsonl", "run.rank1.jsonl"]
    first, second = ([epoch["loss"] for epoch in read_run("epoch", path)] for path in paths)
    assert len(first) == len(second) == 3
    assert first != second


def save_gradients(folder):
    model = DistributedDataParallel(Planner())
    model(*(maps.chunk(2)[dist.get_rank()] for maps in MAPS)).backward()
    torch.save(gradients_of(model.module), folder / f"{dist.get_rank()}.pt")
    with pytest.raises(TypeError, match="cannot be split"):
        BatchSplitter(model)


if __name__ == "__main__":
    dist.init_process_group("gloo")
    group = weakref.ref(dist.group.WORLD)
    save_gradients(Path(sys.argv[1]))
    gc.collect()
    dist.destroy_process_group()
    assert group() is None, "Gloo's threads are still running, and may abort the exit"
