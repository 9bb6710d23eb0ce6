"""The recorder as a Lightning callback."""

import importlib
import importlib.util
import math
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, SupportsFloat

import torch

from astarscope.torch import Recorder

__all__ = ["RecorderCallback", "published_scores"]

Scores = Mapping[str, SupportsFloat]

if TYPE_CHECKING:
    from lightning.pytorch import Callback, LightningModule, Trainer
else:
    # Lightning comes under two names, and a Trainer refuses a callback that derives only from the other's.
    _bases = tuple(
        importlib.import_module(module).Callback
        for package, module in (
            ("lightning", "lightning.pytorch"),
            ("pytorch_lightning", "pytorch_lightning"),
        )
        if importlib.util.find_spec(package)
    )
    if not _bases:
        raise ModuleNotFoundError("astarscope.lightning needs the package lightning or pytorch-lightning")
    Callback = type("Callback", _bases, {})


def published_scores(metrics: Scores) -> Scores:
    """Finds the metrics that the published code logs, whose scores are fractions, and a plain `val_loss`."""
    known = {
        "val_loss": ("validation_loss", 1),
        "metrics/val_loss": ("validation_loss", 1),
        "metrics/p_opt": ("opt", 100),
        "metrics/p_exp": ("exp", 100),
        "metrics/h_mean": ("hmean", 100),
    }
    return {name: scale * float(metrics[key]) for key, (name, scale) in known.items() if key in metrics}


class RecorderCallback(Callback):
    """Records `Trainer.fit` in a run file.

    `scores` turns the logged metrics into the arguments of `Recorder.end_epoch`. `labels` are the
    recorder's `data`, `engine`, `trace`, `budget` and `force`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        scores: Callable[[Scores], Scores] = published_scores,
        **labels: Any,
    ) -> None:
        self._path = path
        self._scores = scores
        self._labels = labels
        self._recorder: Recorder | None = None
        self._was_validated = False

    def on_train_batch_start(
        self, trainer: "Trainer", pl_module: "LightningModule", batch: Any, batch_idx: int
    ) -> None:
        # Only now is it known where a resumed run goes on. Lightning may enter the saved epoch again for none
        # of its batches, or for the rest of them.
        if self._recorder is None:
            batches = trainer.num_training_batches
            self._recorder = Recorder(
                self._path,
                pl_module.device,
                epochs=max(trainer.max_epochs or 0, 0),
                batches=int(batches) if math.isfinite(batches) else 0,
                first_epoch=trainer.current_epoch + 1,
                first_batch=batch_idx + 1,
                **self._labels,
            ).__enter__()
            self._was_validated = False

    def on_train_batch_end(
        self, trainer: "Trainer", pl_module: "LightningModule", outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        # Lightning 1 gives a list, with an entry for each optimiser that had an output.
        entries = outputs if isinstance(outputs, list) else [outputs]
        found = [entry.get("loss") if isinstance(entry, Mapping) else entry for entry in entries]
        losses = [loss for loss in found if isinstance(loss, torch.Tensor)]
        if self._recorder:
            # Lightning has divided the loss among the batches of one step.
            total = sum(float(loss.detach()) for loss in losses) * trainer.accumulate_grad_batches
            self._recorder.step(total if losses else None)

    def on_validation_end(self, trainer: "Trainer", pl_module: "LightningModule") -> None:
        self._was_validated = self._recorder is not None

    def on_train_epoch_end(self, trainer: "Trainer", pl_module: "LightningModule") -> None:
        if self._recorder:
            # The metrics of an earlier epoch's validation stay in the trainer.
            self._recorder.end_epoch(
                **(self._scores(trainer.callback_metrics) if self._was_validated else {})
            )
        self._was_validated = False

    def on_train_end(self, trainer: "Trainer", pl_module: "LightningModule") -> None:
        self._finish(None)

    def on_exception(
        self, trainer: "Trainer", pl_module: "LightningModule", exception: BaseException
    ) -> None:
        self._finish(exception)

    def _finish(self, error: BaseException | None) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            recorder.__exit__(type(error) if error else None, error, None)
