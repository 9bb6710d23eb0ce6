"""Runs the Python examples of the README and the manual."""

import re

import pytest
import torch

from problems import ROOT, Planner, rooms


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
