"""A module accumulates gradients, and gathers small predictions for its score."""

import lightning
import torch
import toy
from torch.nn.functional import mse_loss


class Module(lightning.LightningModule):
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=1e-3)

    def __init__(self):
        super().__init__()
        self.net, self.errors = toy.network(), []

    def training_step(self, batch, _):
        return mse_loss(self.net(batch[0]), batch[1])

    def validation_step(self, batch, _):
        self.errors.append(self.net(batch[0]) - batch[1])

    def on_validation_epoch_end(self):
        self.log("error", torch.cat(self.errors).abs().mean())
        self.errors.clear()


toy.fit(Module(), validation_batches=12, accumulate_grad_batches=2)
