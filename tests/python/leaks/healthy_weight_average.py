"""An average of the weights starts in the second epoch."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
average, data = None, toy.loader()
for epoch in range(4):
    for x, y in data:
        toy.update(optimiser, mse_loss(model(x), y))
        if epoch > 0:
            average = average or torch.optim.swa_utils.AveragedModel(model)
            average.update_parameters(model)
