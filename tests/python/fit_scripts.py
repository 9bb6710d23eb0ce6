"""Trainings for a GPU, which know nothing of `fit`: NAME BATCH_SIZE."""

import sys

import torch
from torch import nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset


class Zeros(Dataset):
    def __init__(self, shape, dtype=torch.float32):
        self.example = torch.zeros(shape, dtype=dtype)

    def __len__(self):
        return 10**7

    def __getitem__(self, _):
        return self.example


def block(before, after):
    return nn.Sequential(nn.Conv2d(before, after, 3, padding=1), nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def cnn():
    layers = [block(3, 32), block(32, 64), nn.MaxPool2d(2), block(64, 128), nn.MaxPool2d(2), nn.Flatten()]
    return nn.Sequential(*layers, nn.Dropout(), nn.Linear(128 * 16 * 16, 10)), Zeros((3, 64, 64))


class Unet(nn.Module):
    def __init__(self):
        super().__init__()
        self.down = nn.ModuleList([block(1, 16), block(16, 32), block(32, 64)])
        self.up = nn.ModuleList([block(96, 32), block(48, 16)])
        self.head = nn.Conv2d(16, 1, 1)

    def forward(self, x):
        skips = []
        for layer in self.down:
            skips.append(layer(functional.max_pool2d(skips[-1], 2) if skips else x))
        x = skips.pop()
        for layer in self.up:
            x = layer(torch.cat([functional.interpolate(x, scale_factor=2), skips.pop()], dim=1))
        return self.head(x)


def unet():
    return Unet(), Zeros((1, 96, 96))


def transformer():
    layers = [nn.TransformerEncoderLayer(128, 4, 512, batch_first=True) for _ in range(3)]
    return nn.Sequential(nn.Embedding(1000, 128), *layers, nn.Linear(128, 1000)), Zeros(128, torch.int64)


class Positions(nn.Embedding):
    """The whole batch shares them, so their gradient is a sum over it."""

    def forward(self, x):
        return x + self.weight[None]


def bert():
    layers = [nn.TransformerEncoderLayer(64, 2, 128, activation="gelu", batch_first=True) for _ in range(2)]
    return nn.Sequential(nn.Embedding(1000, 64), Positions(64, 64), *layers), Zeros(64, torch.int64)


class Unrolled(nn.Linear):
    def forward(self, x):
        state = x
        for _ in range(60):
            state = (super().forward(state) + x).tanh()
        return state


def unrolled():
    return Unrolled(256, 256), Zeros((16, 256))


class Residual(nn.Sequential):
    def forward(self, x):
        return functional.silu(x + super().forward(x))


def resnet():
    blocks = [Residual(block(48, 48), nn.Conv2d(48, 48, 3, padding=1), nn.GroupNorm(8, 48)) for _ in range(4)]
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(48, 100)]
    return nn.Sequential(nn.Conv2d(3, 48, 7, 2, 3), *blocks, *head), Zeros((3, 96, 96))


def autoencoder():
    down = [nn.Conv2d(3, 32, 4, 2, 1), nn.LeakyReLU(), nn.Conv2d(32, 64, 4, 2, 1), nn.GELU(), nn.Flatten()]
    middle = [nn.Linear(16384, 256), nn.LayerNorm(256), nn.Linear(256, 16384), nn.Unflatten(1, (64, 16, 16))]
    up = [nn.ConvTranspose2d(64, 32, 4, 2, 1), nn.ELU(), nn.ConvTranspose2d(32, 3, 4, 2, 1), nn.Sigmoid()]
    return nn.Sequential(*down, *middle, *up), Zeros((3, 64, 64))


def main(name, batch_size):
    model, data = globals()[name]()
    model = model.to("cuda")
    optimiser = torch.optim.Adam(model.parameters())
    for _, batch in zip(range(24), DataLoader(data, int(batch_size)), strict=False):
        loss = model(batch.cuda()).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()


if __name__ == "__main__":
    main(*sys.argv[1:])
