"""A trainer's validation calls `eval`, but not `no_grad`, and keeps its predictions."""

import torch
import toy
from torch.nn.functional import mse_loss


class Trainer:
    def __init__(self):
        self.model, self.data, self.held_out = toy.network(), toy.loader(), toy.loader(20)
        self.optimiser = torch.optim.Adam(self.model.parameters())

    def train(self):
        self.model.train()
        for x, y in self.data:
            toy.update(self.optimiser, mse_loss(self.model(x), y))

    # FIX validation_with_grad: @torch.no_grad()\ndef validate(self):
    def validate(self):
        self.model.eval()
        predictions = []
        for x, _ in self.held_out:
            predictions.append(self.model(x))
        return torch.cat(predictions).std().item()


trainer = Trainer()
for _ in range(2):
    trainer.train()
    trainer.validate()
