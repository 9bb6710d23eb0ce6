"""A module collects whole features through each validation."""

import lightning
import torch
import toy
from torch.nn.functional import mse_loss


class Module(lightning.LightningModule):
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=1e-3)

    def __init__(self):
        super().__init__()
        self.net, self.features = toy.network(), []

    def training_step(self, batch, _):
        return mse_loss(self.net(batch[0]), batch[1])

    def validation_step(self, batch, _):
        hidden = self.net[:2](batch[0])
        # FIX collected_outputs: self.features.append(hidden.mean(0))
        self.features.append(hidden)

    def on_validation_epoch_end(self):
        self.features.clear()


toy.fit(Module(), validation_batches=16)
