"""A logger's list belongs to its class, and is written to every fifth batch."""

import torch
import toy
from torch.nn.functional import mse_loss


class Logger:
    images = []  # noqa: RUF012

    def add(self, image):
        # FIX collected_outputs: self.images.append(image.mean().item())
        self.images.append(image)


model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
data = toy.loader(10)
for _ in range(4):
    for index, (x, y) in enumerate(data):
        hidden = model[:2](x)
        toy.update(optimiser, mse_loss(model[2](hidden), y))
        if index % 5 == 0:
            Logger().add(hidden.detach())
