"""A trainer's history keeps each loss."""

import torch
import toy
from torch.nn.functional import mse_loss


class Trainer:
    def __init__(self):
        self.model = toy.network()
        self.optimiser = torch.optim.Adam(self.model.parameters())
        self.history = {"loss": [], "rate": []}

    def train(self, data):
        for x, y in data:
            loss = mse_loss(self.model(x), y)
            toy.update(self.optimiser, loss)
            # FIX kept_graph: self.history["loss"].append(loss.item())
            self.history["loss"].append(loss)
            self.history["rate"].append(1e-3)


trainer, data = Trainer(), toy.loader()
for _ in range(3):
    trainer.train(data)
