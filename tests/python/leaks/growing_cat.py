"""Features are joined to one tensor, in a loop with no data loader."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
features = torch.empty(0, toy.WIDE)
for _ in range(12):
    x, y = torch.randn(256, 16), torch.randn(256, 1)
    hidden = model[:2](x)
    toy.update(optimiser, mse_loss(model[2](hidden), y))
    # FIX collected_outputs: features = hidden.detach()
    features = torch.cat([features, hidden.detach()])
