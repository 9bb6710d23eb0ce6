"""Each batch leaves a function that would plot it."""

import torch
import toy
from torch.nn.functional import mse_loss


def train(model, optimiser, data):
    plots = []

    def one_batch(x, y):
        hidden = model[:2](x)
        toy.update(optimiser, mse_loss(model[2](hidden), y))
        # FIX kept_graph: plots.append(hidden.mean().item())
        plots.append(lambda: hidden.mean())

    for x, y in data:
        one_batch(x, y)


model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
data = toy.loader(8)
for _ in range(2):
    train(model, optimiser, data)
