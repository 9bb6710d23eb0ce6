"""A recurrent state is detached, and sequences grow longer."""

import torch
import toy
from torch.nn.functional import mse_loss

cell, head = torch.nn.GRUCell(16, 256), torch.nn.Linear(256, 1)
optimiser = torch.optim.Adam([*cell.parameters(), *head.parameters()])
state = torch.zeros(256, 256)
for index, (x, y) in enumerate(toy.loader(10)):
    state = state.detach()
    for _ in range(1 + index):
        state = cell(x, state)
    toy.update(optimiser, mse_loss(head(state), y))
