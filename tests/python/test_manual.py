"""Runs the Python examples of the README and the manual."""

import re
import subprocess

import pytest
import torch

from astarscope.torch import load_problems
from problems import ROOT, Planner, one_hot, rooms


def example(page, marker):
    (code,) = (
        block
        for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
        if marker in block
    )
    return code


def run(code, **names):
    exec(code, names)
    return names


def test_the_readme():
    names = run(example("README.md", "DifferentiableAstar"))
    assert names["paths"][..., 0, 399].all()
    assert names["costs"].grad.any()


def test_numpy():
    names = run(example("docs/python.md", "astarscope.search"))
    assert names["result"].status == "found"
    assert names["gradient"].any()


def test_a_learned_heuristic():
    network, (_, starts, goals, maps) = torch.nn.Conv2d(1, 4, 4, stride=4), rooms(2, 40, 40)
    given = {"network": network, "maps": maps, "starts": starts, "goals": goals, "torch": torch}
    output = run(example("docs/python.md", "shortest_distances"), **given)["output"]
    torch.nn.functional.l1_loss(output.histories, output.paths.float()).backward()
    assert network.weight.grad.isfinite().all()
    assert network.weight.grad.any()


def test_the_recorder(tmp_path, monkeypatch, read_run):
    monkeypatch.chdir(tmp_path)
    run(
        example("docs/python.md", "with Recorder"),
        device="cpu",
        loader=[1, 2],
        train_on=float,
        validate=float,
    )
    assert [epoch["loss"] for epoch in read_run("epoch")] == [1.5] * 50


def test_the_splitter():
    class Published(Planner):
        def forward(self, maps, starts, goals):
            return self.plan(starts, goals, maps)

    planner, (_, starts, goals, maps) = Published(), rooms(4, 40, 40)
    given = {"planner": planner, "optimiser": torch.optim.SGD(planner.parameters(), lr=0), "torch": torch}
    names = run(
        example("docs/python.md", "import BatchSplitter"),
        maps=maps,
        starts=starts,
        goals=goals,
        targets=goals,
        **given,
    )
    assert names["loss"] == pytest.approx((names["outputs"].histories - goals).mean().item())


def test_models_in_pytorch(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "resources").symlink_to(ROOT / "resources")
    subprocess.run([program, "eval", ROOT / "maps/terrain", "--problems", "problems.npz"], check=True)
    (terrain,) = load_problems("problems.npz").maps
    starts, goals = (one_hot([end], *terrain.passable.shape) for end in terrain.ends[0])
    pictures = torch.from_numpy(terrain.picture).permute(2, 0, 1)[None] / 255

    page = "docs/pytorch-models.md"
    names = run(example(page, "load_encoder"), pictures=pictures, starts=starts, goals=goals)
    assert run(example(page, "evaluate"), planner=names["encoder"].encode)["scores"]["cost_ratio"] < 1.02
    run(example(page, "BlackBoxPath"), targets=torch.eye(32, 48)[None, None], **names)
    assert names["encoder"].head.weight.grad.any()
