"""A small training with a common leak. It takes the batch size as its argument."""

import sys

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

device = "cuda" if torch.cuda.is_available() else "cpu"
batch_size = int(sys.argv[1]) if len(sys.argv) > 1 else 256
loader = DataLoader(TensorDataset(torch.randn(2048, 32), torch.randn(2048, 1)), batch_size)
model = nn.Sequential(nn.Linear(32, 4096), nn.ReLU(), nn.Linear(4096, 1)).to(device)
optimiser = torch.optim.Adam(model.parameters())
history: dict[str, list[torch.Tensor]] = {"error": []}

for _ in range(3):
    for inputs, targets in loader:
        inputs, targets = inputs.to(device), targets.to(device)
        loss = nn.functional.mse_loss(model(inputs), targets)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        error = nn.functional.l1_loss(model(inputs), targets)
        history["error"].append(error)
