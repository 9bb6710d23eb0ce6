"""Two bounded buffers are still filling at the end."""

from collections import deque

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
recent, older = deque(maxlen=1000), []
for x, y in toy.loader(16):
    hidden = model[:2](x)
    toy.update(optimiser, mse_loss(model[2](hidden), y))
    recent.append((hidden.detach(), y))
    older.append(hidden.detach() * 2)
    if len(older) > 500:
        older.pop(0)
