"""A layer's running mean is updated with a graph."""

import torch
import toy
from torch.nn.functional import mse_loss


class Centre(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("mean", torch.zeros(toy.WIDE))

    def forward(self, x):
        # FIX hidden_state: self.mean = x.detach().mean(0)
        self.mean = 0.9 * self.mean + 0.1 * x.square().mean(0)
        return x - self.mean.detach()


first, _, last = toy.network()
model = torch.nn.Sequential(first, Centre(), last)
optimiser = torch.optim.Adam(model.parameters())
for x, y in toy.loader(12):
    toy.update(optimiser, mse_loss(model(x), y))
