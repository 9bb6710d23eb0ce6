"""Validation has no data loader, and no `no_grad`."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
held_out = list(toy.loader(16))


# FIX validation_with_grad: @torch.no_grad()\ndef validate():
def validate():
    model.eval()
    total = 0
    for x, y in held_out:
        total = total + mse_loss(model(x), y)
    model.train()
    return float(total.detach())


data = toy.loader()
for _ in range(2):
    for x, y in data:
        toy.update(optimiser, mse_loss(model(x), y))
    validate()
