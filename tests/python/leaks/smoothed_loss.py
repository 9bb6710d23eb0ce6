"""A smoothed loss for the progress bar is made of tensors."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
status = {"smooth": 0.0}
for step in range(40):
    x, y = torch.randn(256, 16), torch.randn(256, 1)
    loss = mse_loss(model(x), y)
    toy.update(optimiser, loss)
    # FIX running_sum: status["smooth"] = loss.item()
    status["smooth"] = 0.9 * status["smooth"] + 0.1 * loss
    status["step"] = step
