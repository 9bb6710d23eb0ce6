"""An LSTM's state is never detached."""

import torch
import toy
from torch.nn.functional import mse_loss

lstm, head = torch.nn.LSTM(16, 64), torch.nn.Linear(64, 1)
optimiser = torch.optim.SGD(head.parameters(), lr=1e-3)
state = torch.zeros(1, 256, 64), torch.zeros(1, 256, 64)
for x, y in toy.loader(10):
    # FIX hidden_state: out, state = lstm(x[None], [s.detach() for s in state])
    out, state = lstm(x[None], state)
    toy.update(optimiser, mse_loss(head(out[0]), y), retain_graph=True)
