"""A meter that is reset each epoch sums tensors."""

import torch
import toy
from torch.nn.functional import mse_loss


class Meter:
    def __init__(self):
        self.sum = 0

    def add(self, value):
        # FIX running_sum: self.sum += value.item()
        self.sum += value


def train_epoch(model, optimiser, data):
    meter = Meter()
    for x, y in data:
        loss = mse_loss(model(x), y)
        toy.update(optimiser, loss)
        meter.add(loss)


model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
data = toy.loader()
for _ in range(3):
    train_epoch(model, optimiser, data)
