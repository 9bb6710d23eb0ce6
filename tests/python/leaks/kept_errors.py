"""Bad batches are skipped, and their errors kept for a report."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
errors = []


def loss_of(x, y, index):
    hidden = model[:2](x)
    if index % 2:
        raise ValueError("a bad batch")
    return mse_loss(model[2](hidden), y)


for index, (x, y) in enumerate(toy.loader(16)):
    try:
        toy.update(optimiser, loss_of(x, y, index))
    except ValueError as error:
        # FIX kept_exception: errors.append(str(error))
        errors.append(error)
