from types import SimpleNamespace

import lightning.pytorch
import pytest
import pytorch_lightning
import torch
from torch.utils.data import DataLoader, TensorDataset

from astarscope.lightning import RecorderCallback
from problems import Planner, scattered

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::FutureWarning")


@pytest.fixture(params=[lightning.pytorch, pytorch_lightning], ids=lambda package: package.__name__)
def fit(request, run_path):
    """Trains under either of Lightning's names, and gives the trainer."""
    package = request.param

    class Module(package.LightningModule):
        def __init__(self, failing_epoch):
            super().__init__()
            self.planner = Planner()
            self.failing_epoch = failing_epoch
            self.losses = []

        def training_step(self, batch, _index):
            loss = self.planner(*batch)
            if self.current_epoch + 1 == self.failing_epoch:
                raise torch.OutOfMemoryError("Full.")
            self.losses.append(loss.item())
            return loss

        def validation_step(self, _batch, _index):
            self.log_dict({"metrics/val_loss": 0.25, "metrics/h_mean": 0.5})

        def configure_optimizers(self):
            return torch.optim.RMSprop(self.parameters(), 1e-3)

    def run(failing_epoch=None, checkpoint=None, trace=False, saving=None, **options):
        quiet = {"logger": False, "enable_progress_bar": False, "enable_checkpointing": bool(saving)}
        savers = [package.callbacks.ModelCheckpoint(run_path.parent, "saved", **saving)] if saving else []
        trainer = package.Trainer(
            accelerator="cpu",
            callbacks=[RecorderCallback(run_path, trace=trace), *savers],
            **quiet,
            **options,
        )
        maps = DataLoader(TensorDataset(*scattered(8)[1:]), batch_size=4)
        trainer.fit(Module(failing_epoch), maps, maps, ckpt_path=checkpoint)
        return trainer

    return run


def test_records_losses_scores_and_searches(fit, read_run):
    trainer = fit(max_epochs=3, check_val_every_n_epoch=2, accumulate_grad_batches=2)
    assert [step["loss"] for step in read_run("batch")] == pytest.approx(trainer.lightning_module.losses)
    assert {step["batches"] for step in read_run("batch")} == {2}
    scores = [(epoch.get("validation_loss"), epoch.get("hmean")) for epoch in read_run("epoch")]
    assert scores == [(None, None), (0.25, 50), (None, None)]
    assert [detail["epoch"] for detail in read_run("detail")] == [1, 2, 3]
    assert read_run("end")[0]["outcome"] == "done"


def test_traces_lines(fit, read_run):
    fit(max_epochs=2, trace=True)
    for step in read_run("batch"):
        assert any("self.encoder(" in line["source"] for line in step["profile"]["lines"] if line["bytes"])


def test_records_an_oom(fit, read_run):
    with pytest.raises(torch.OutOfMemoryError):
        fit(failing_epoch=2, max_epochs=3)
    assert [(detail["epoch"], detail["reason"]) for detail in read_run("detail")] == [
        (1, "hardest"),
        (2, "oom"),
    ]
    assert read_run("end")[0]["outcome"] == "out_of_memory"


def test_a_resumed_run_keeps_its_epochs(fit, read_run, tmp_path):
    fit(max_epochs=2).save_checkpoint(tmp_path / "last.ckpt")
    fit(max_epochs=3, checkpoint=tmp_path / "last.ckpt")
    assert [epoch["epoch"] for epoch in read_run("epoch")] == [1, 2, 3]


def test_a_resumption_from_a_validations_end_keeps_that_epoch(fit, read_run, tmp_path):
    fit(max_epochs=2, check_val_every_n_epoch=2, saving={"save_on_train_epoch_end": False})
    epochs, batches = read_run("epoch"), read_run("batch")
    fit(max_epochs=4, check_val_every_n_epoch=2, checkpoint=tmp_path / "saved.ckpt")
    assert [(epoch["loss"], epoch.get("hmean")) for epoch in read_run("epoch")[:2]] == [
        (epochs[0]["loss"], None),
        (epochs[1]["loss"], 50),
    ]
    assert (read_run("batch")[:4], len(read_run("epoch"))) == (batches, 4)


def test_a_resumption_from_mid_epoch_keeps_that_epochs_first_batches(fit, read_run, tmp_path):
    fit(max_epochs=2, saving={"every_n_train_steps": 3})
    batches = read_run("batch")
    fit(max_epochs=3, checkpoint=tmp_path / "saved.ckpt")
    after = read_run("batch")
    assert after[:3] == batches[:3]
    assert [(batch["epoch"], batch["batch"]) for batch in after[2:]] == [(2, 1), (2, 2), (3, 1), (3, 2)]
    assert read_run("epoch")[1]["loss"] == (after[2]["loss"] + after[3]["loss"]) / 2


@pytest.mark.parametrize(
    ("outputs", "loss"), [([], None), ([{"loss": torch.tensor(1.0)}, {"loss": torch.tensor(2.0)}], 3)]
)
def test_the_lists_of_outputs_that_lightning_1_gives(run_path, read_run, outputs, loss):
    trainer = SimpleNamespace(
        num_training_batches=1, max_epochs=1, current_epoch=0, accumulate_grad_batches=1
    )
    callback, module = RecorderCallback(run_path), SimpleNamespace(device="cpu")
    callback.on_train_batch_start(trainer, module, None, 0)
    callback.on_train_batch_end(trainer, module, outputs, None, 0)
    callback.on_train_end(trainer, module)
    assert read_run("batch")[0].get("loss") == loss
