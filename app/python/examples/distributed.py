"""Trains a small Neural A* with DistributedDataParallel, and records each rank.

    torchrun --standalone --nproc-per-node 2 distributed.py OUT

For several machines, give torchrun `--nnodes` and `--rdzv-endpoint` in place of `--standalone`.
"""

import gc
import os
import sys
from pathlib import Path

import torch
import torch.distributed as dist
import torch.distributed.nn  # If PyTorch imported this later, it would hold the process group for good.
from torch import Tensor, nn

from astarscope.torch import DifferentiableAstar, Recorder

EPOCHS = 3


class Planner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Conv2d(2, 16, 3, padding=1), nn.ReLU(), nn.Conv2d(16, 1, 3, padding=1), nn.Sigmoid()
        )
        # With this horizon a map's gradient does not depend on which others share its rank.
        self.astar = DifferentiableAstar(Tmax=0.25, horizon="limit")

    def forward(self, maps: Tensor, starts: Tensor, goals: Tensor) -> Tensor:
        costs = self.encoder(torch.cat([maps, starts + goals], dim=1))
        return self.astar(costs, starts, goals, maps).histories


def make_problems(seed: int, count: int = 16, size: int = 32) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Scattered walls between two corners, with plain A*'s paths as targets."""
    maps = (torch.rand(count, 1, size, size, generator=torch.Generator().manual_seed(seed)) > 0.3).float()
    starts, goals = torch.zeros_like(maps), torch.zeros_like(maps)
    maps[..., :3, :3] = maps[..., -3:, -3:] = starts[..., 0, 0] = goals[..., -1, -1] = 1
    targets = DifferentiableAstar()(maps, starts, goals, maps).paths.float()
    return maps, starts, goals, targets


def train(out: Path, device: torch.device) -> None:
    share = slice(dist.get_rank(), None, dist.get_world_size())
    planner = nn.parallel.DistributedDataParallel(Planner().to(device))
    optimiser = torch.optim.RMSprop(planner.parameters(), lr=1e-3)
    with Recorder(out / "run.jsonl", device, data="scattered walls", epochs=EPOCHS) as recorder:
        for _ in range(EPOCHS):
            for seed in range(4):
                *problems, targets = (part[share].to(device) for part in make_problems(seed))
                optimiser.zero_grad()
                loss = nn.functional.l1_loss(planner(*problems), targets)
                loss.backward()
                optimiser.step()
                recorder.step(loss)
            recorder.end_epoch()


def main(out: Path) -> None:
    gpus = torch.cuda.device_count()
    device = torch.device("cuda", int(os.environ["LOCAL_RANK"]) % gpus) if gpus else torch.device("cpu")
    if gpus:
        torch.cuda.set_device(device)
    # NCCL refuses two ranks on one GPU, whereas Gloo lets them share it.
    dist.init_process_group("nccl" if gpus >= int(os.environ["LOCAL_WORLD_SIZE"]) else "gloo")
    train(out, device)
    # Gloo's threads end here only if the model has gone. Left until later, they can hang or abort the exit.
    gc.collect()
    dist.destroy_process_group()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
