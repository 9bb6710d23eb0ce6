"""Outputs go to a queue that nothing reads."""

import queue

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
outbox = queue.Queue()
for x, y in toy.loader(12):
    hidden = model[:2](x)
    toy.update(optimiser, mse_loss(model[2](hidden), y))
    # FIX collected_outputs: outbox.put(("hidden", hidden.mean().item()))
    outbox.put(("hidden", hidden.detach()))
