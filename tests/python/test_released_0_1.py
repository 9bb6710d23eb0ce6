"""Uses the package as the manual of release 0.1 shows it."""

import numpy as np
import pytest
import torch
from lightning.pytorch import LightningModule, Trainer

import astarscope
from astarscope.lightning import RecorderCallback, published_scores
from astarscope.torch import AstarOutput, BatchSplitter, DifferentiableAstar, Recorder


def problems(count=4):
    maps = torch.ones(count, 1, 12, 16)
    maps[..., :9, 8] = 0
    starts, goals = torch.zeros_like(maps), torch.zeros_like(maps)
    starts[..., 0, 0] = goals[..., 0, 15] = 1
    return maps, starts, goals


class Planner(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.logits = torch.nn.Parameter(torch.linspace(-1, 1, 12 * 16).reshape(12, 16))
        self.astar = DifferentiableAstar(g_ratio=0.5, Tmax=1.0, horizon="limit", moves="moore")

    def forward(self, maps, starts, goals):
        return self.astar(self.logits.sigmoid().expand_as(maps), starts, goals, maps)

    def mean_loss(self, maps, starts, goals):
        output = self(maps, starts, goals)
        return torch.nn.functional.l1_loss(output.histories, output.paths.float())


def test_numpy():
    passable = problems()[0][0, 0].numpy()
    result = astarscope.search(
        passable,
        start=(0, 0),
        goal=(15, 0),
        cost=np.ones((12, 16)),
        g_ratio=0.5,
        moves="octile",
        max_steps=500,
        horizon="off",
    )
    assert isinstance(result, astarscope.SearchResult)
    assert (result.status, result.steps, result.path.sum()) == ("found", 91, 21)
    assert result.order[0] == 0
    assert result.history.sum() == result.steps
    gradient = result.gradient(upstream=result.history.astype(float))
    assert np.abs(gradient).sum() == pytest.approx(0.9672396, rel=1e-4)
    assert astarscope.search(np.stack([passable] * 2), (0, 0), (15, 0)).history.shape == (2, 12, 16)
    assert isinstance(astarscope.__version__, str)


def test_module():
    maps, starts, goals = problems()
    astar = DifferentiableAstar(0.5, 1.0)
    output = astar(
        cost_maps=maps,
        start_maps=starts,
        goal_maps=goals,
        obstacles_maps=maps,
        store_intermediate_results=True,
    )
    histories, paths, steps = output
    assert isinstance(output, AstarOutput)
    assert (histories.dtype, paths.dtype) == (torch.float32, torch.int64)
    assert torch.equal(steps[-1]["histories"], histories)
    assert set(astar.state_dict()) == {"neighbor_filter"}
    assert (astar.g_ratio, astar.Tmax, astar.horizon, astar.moves) == (0.5, 1.0, "batch", "moore")


def test_splitter_and_recorder(run_path, read_run):
    planner = Planner()
    splitter = BatchSplitter(planner, chunk_size=3)
    with Recorder(
        run_path, "cpu", data="walls", epochs=1, batches=1, first_epoch=1, engine="sparse"
    ) as recorder:
        loss = splitter.backward(planner.mean_loss, *problems())
        recorder.out_of_memory(torch.OutOfMemoryError("no room"), split_into=3, remedy="Split.")
        recorder.step(loss)
        recorder.end_epoch(validation_loss=0.5, opt=10.0, exp=20.0, hmean=15.0)
    assert loss == pytest.approx(0.1927083, rel=1e-5)
    assert planner.logits.grad.abs().sum().item() == pytest.approx(0.00232289, rel=1e-4)
    assert splitter.map(planner, *problems()).histories.shape == (4, 1, 12, 16)
    assert splitter.chunk_size == 3

    (epoch,) = read_run("epoch")
    assert (epoch["epoch"], epoch["validation_loss"], epoch["hmean"]) == (1, 0.5, 15.0)
    assert {"loss", "seconds", "peak_allocated_bytes", "allocated_bytes", "reserved_bytes"} <= set(epoch)
    assert read_run("oom")[0]["split_into"] == 3
    assert read_run("end")[0]["outcome"] == "done"


@pytest.mark.filterwarnings("ignore")
def test_lightning(run_path, read_run):
    class Module(LightningModule):
        def __init__(self):
            super().__init__()
            self.planner = Planner()

        def training_step(self, batch):
            return self.planner.mean_loss(*batch)

        def configure_optimizers(self):
            return torch.optim.SGD([self.planner.logits], 0.1)

    callback = RecorderCallback(run_path, scores=published_scores, data="walls")
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(*problems()), batch_size=2)
    Trainer(accelerator="cpu", max_epochs=2, callbacks=[callback], **quiet).fit(Module(), loader)
    assert [epoch["epoch"] for epoch in read_run("epoch")] == [1, 2]
