"""Tables are made in the first batches, and kept."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
tables, data = [], toy.loader()
for _ in range(3):
    for x, y in data:
        if not tables[3:]:
            tables.append(torch.ones(2**18))
        toy.update(optimiser, mse_loss(model(x), y))
