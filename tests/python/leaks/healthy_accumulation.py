"""Gradients are accumulated over four batches, and losses kept as numbers."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
losses, data = [], toy.loader(12)
for _ in range(3):
    for index, (x, y) in enumerate(data):
        loss = mse_loss(model(x), y) / 4
        loss.backward()
        losses.append(loss.detach())
        if index % 4 == 3:
            optimiser.step()
            optimiser.zero_grad()
