"""A mutable default argument collects every batch's activations."""

import torch
import toy
from torch.nn.functional import mse_loss


def activations(model, x, found=[]):  # noqa: B006
    for layer in model:
        x = layer(x)
        # FIX kept_graph: found = [*found, x]
        found.append(x)
    return found


def main():
    model = toy.network()
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
    for x, y in toy.loader(10):
        toy.update(optimiser, mse_loss(activations(model, x)[-1], y))


main()
