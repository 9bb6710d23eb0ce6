"""A dictionary remembers features under keys that never come again."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
memo = {}


def features(key, x):
    if key not in memo:
        # FIX cache: return model[:2](x).detach()
        memo[key] = model[:2](x).detach()
    return memo[key]


data = toy.loader()
for epoch in range(2):
    for index, (x, y) in enumerate(data):
        toy.update(optimiser, mse_loss(model[2](features((epoch, index), x)), y))
