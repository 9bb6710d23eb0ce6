"""A module keeps its training steps' outputs."""

import lightning
import torch
import toy
from torch.nn.functional import mse_loss


class Module(lightning.LightningModule):
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=1e-3)

    def __init__(self):
        super().__init__()
        self.net, self.outputs = toy.network(), []

    def training_step(self, batch, _):
        loss = mse_loss(self.net(batch[0]), batch[1])
        # FIX kept_graph: self.outputs.append({"loss": loss.item()})
        self.outputs.append({"loss": loss})
        return loss


toy.fit(Module())
