"""A replay buffer grows to its capacity, and is then overwritten in turn."""

import torch
import toy
from torch.nn.functional import mse_loss


class Replay:
    def __init__(self, capacity):
        self.items, self.capacity, self.count = [], capacity, 0

    def push(self, item):
        if self.count < self.capacity:
            self.items.append(None)
        self.items[self.count % self.capacity] = item
        self.count += 1


model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
replay = Replay(12)
for x, y in toy.loader(30):
    hidden = model[:2](x)
    toy.update(optimiser, mse_loss(model[2](hidden), y))
    replay.push(hidden.detach())
