"""What the scripts beside it train. A FIX comment gives a cause, and mends the line after it."""

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

WIDE = 1024


def loader(batches=6, size=256):
    rows = batches * size
    return DataLoader(TensorDataset(torch.randn(rows, 16), torch.randn(rows, 1)), batch_size=size)


def network():
    return nn.Sequential(nn.Linear(16, WIDE), nn.ReLU(), nn.Linear(WIDE, 1))


def update(optimiser, loss, **options):
    optimiser.zero_grad()
    loss.backward(**options)
    optimiser.step()


def fit(module, validation_batches=0, **options):
    import lightning

    quiet = ("logger", "enable_progress_bar", "enable_checkpointing", "enable_model_summary")
    trainer = lightning.Trainer(accelerator="cpu", max_epochs=3, **dict.fromkeys(quiet, False), **options)
    trainer.fit(module, loader(), loader(validation_batches) if validation_batches else None)
