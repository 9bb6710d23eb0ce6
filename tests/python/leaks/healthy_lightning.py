"""A module that only logs."""

import lightning
import torch
import toy
from torch.nn.functional import mse_loss


class Module(lightning.LightningModule):
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=1e-3)

    def __init__(self):
        super().__init__()
        self.net = toy.network()

    def training_step(self, batch, _):
        loss = mse_loss(self.net(batch[0]), batch[1])
        self.log("loss", loss, on_epoch=True)
        return loss

    def validation_step(self, batch, _):
        self.log("val_loss", mse_loss(self.net(batch[0]), batch[1]))


toy.fit(Module(), validation_batches=8)
