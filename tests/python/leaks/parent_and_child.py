"""Each batch's record and its note refer to each other."""

import gc

import torch
import toy
from torch.nn.functional import mse_loss


class Note:
    def __init__(self, record):
        # FIX reference_cycle: self.record = None
        self.record = record


class Record:
    def __init__(self, hidden):
        self.hidden = hidden
        self.note = Note(self)


gc.collect()
model = toy.network()
optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
for x, y in toy.loader(10):
    record = Record(model[:2](x))
    toy.update(optimiser, mse_loss(model[2](record.hidden), y))
