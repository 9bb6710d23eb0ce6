"""A hook that remembers its output is registered again for each batch."""

import torch
import toy
from torch.nn.functional import mse_loss

model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)


class Probe:
    def __init__(self, layer):
        self.output = None
        # FIX hook: pass
        layer.register_forward_hook(self.see)

    def see(self, _layer, _inputs, output):
        self.output = output.detach().clone()


for x, y in toy.loader(10):
    probe = Probe(model[1])
    toy.update(optimiser, mse_loss(model(x), y))
