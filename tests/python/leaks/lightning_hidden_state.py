"""A module carries its recurrent state between steps."""

import lightning
import torch
import toy
from torch.nn.functional import mse_loss


class Module(lightning.LightningModule):
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=1e-3)

    def __init__(self):
        super().__init__()
        self.cell, self.head, self.state = torch.nn.GRUCell(16, 256), torch.nn.Linear(256, 1), None

    def training_step(self, batch, _):
        if self.state is None:
            self.state = torch.zeros(256, 256)
        # FIX hidden_state: self.state = self.cell(batch[0], self.state.detach())
        self.state = self.cell(batch[0], self.state)
        return mse_loss(self.head(self.state.detach()), batch[1])


toy.fit(Module())
