"""Programs to profile, which know nothing of the profiler. Run as a script, it takes the name of one."""

import sys
from collections import namedtuple
from itertools import pairwise

import torch
from torch import nn
from torch.utils.checkpoint import checkpoint
from torch.utils.data import DataLoader, TensorDataset

STATE_BYTES = 4 * 64 * 64


def unrolled(steps="50", batches="2"):
    weight = nn.Parameter(torch.full((64, 64), 0.5))
    optimiser = torch.optim.SGD([weight], lr=0.1)
    for _ in range(int(batches)):
        state = torch.ones(64, 64)
        for _ in range(int(steps)):
            scaled = halved(halved(state * weight))  # Passes.
            state = scaled.tanh()  # Stays.
        state.mean().backward()
        optimiser.step()


# What Inductor would make of a cell, whose real compilation takes too long for a test.
GENERATED = """
empty_strided_cpu = torch._C._dynamo.guards._empty_strided_cpu

class Cell(torch.autograd.Function):
    @staticmethod
    def forward(context, state):
        context.kept = empty_strided_cpu((64, 64), (64, 1), torch.float32).copy_(state)
        return empty_strided_cpu((64, 64), (64, 1), torch.float32).copy_(state)
"""


def inducted():
    names = {"__name__": "torch._inductor.runtime.compile_tasks.cell", "torch": torch}
    exec(compile(GENERATED, "cell.py", "exec"), names)
    state = torch.ones(64, 64, requires_grad=True)
    for _ in range(40):
        state = names["Cell"].apply(state)  # Compiled.


def encodes(steps, *widths):
    """Layers that keep more than any one line of the loop after them."""
    widths = [1, *map(int, widths), 1]
    encoder = nn.Sequential(*(nn.Conv2d(a, b, 1) for a, b in pairwise(widths)))
    state = weight = encoder(torch.ones(1, 1, 64, 64))
    for _ in range(int(steps)):
        state = (state * weight).tanh()
        state = (state * weight).sigmoid()
    state.mean().backward()


def outgrows(failing_step):
    """In its sixth batch, a step asks for more than any machine has."""
    weight = nn.Parameter(torch.full((64, 64), 0.5))
    optimiser = torch.optim.SGD([weight], lr=0.1)
    for batch in range(1, 7):
        state = (weight * 2).relu()
        for step in range(1, 40 + 10 * batch):
            torch.empty(2**60 if (batch, step) == (6, int(failing_step)) else 1, dtype=torch.uint8)  # Fails.
            state = halved(halved(state * weight)).tanh()
        state.mean().backward()
        optimiser.step()


def halved(values):
    return values / 2  # Halves.


def train(epochs="3", keep="", workers="0", way="plain"):
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(32, 64), nn.ReLU(inplace=True), nn.Linear(64, 1))
    optimiser = torch.optim.Adam(model.parameters())
    training, validation = (
        DataLoader(TensorDataset(torch.randn(size, 32)), batch_size=256, shuffle=True, num_workers=int(count))
        for size, count in ((700, workers), (256, 0))
    )
    forward, kept, cache = WAYS[way](model), [], []
    for _ in range(int(epochs)):
        for (inputs,) in training:
            if len(cache) < 2:  # A warm-up.
                cache.append(torch.ones(100_000))
            optimiser.zero_grad()
            loss = forward(inputs).float().square().mean()  # The loss.
            loss.backward()
            optimiser.step()
            if keep == "losses":
                kept.append(loss)  # Keeps a loss.
        for (inputs,) in validation:
            score = model(inputs.repeat(8, 1)).square().mean()  # The score.
            if keep == "scores":
                kept.append(score)  # Keeps a score.
        print(loss.item(), score.item())


def compiled(model):
    def backend(graph, _inputs):
        print("compiled")
        return graph.forward

    torch.compiler.reset()
    return torch.compile(model, backend=backend)


WAYS = {
    "plain": lambda model: model,
    "autocast": lambda model: torch.autocast("cpu", torch.bfloat16)(model.forward),
    "checkpoint": lambda model: lambda inputs: checkpoint(model, inputs, use_reentrant=False),
    "compiled": compiled,
}


def views():
    whole = torch.zeros(1000)  # Whole.
    parts = [whole[:10], whole.view(10, 100).t(), whole.add_(1), whole.detach()]
    grown = torch.empty(1)
    torch.cat([whole, whole], out=grown.resize_(0))  # Grown.
    return parts, grown


def search():
    from dense_reference import dense_astar
    from problems import rooms

    class DifferentiableAstar(nn.Module):
        g_ratio, Tmax = 0.4, 0.085

        def forward(self, cost_maps, start_maps, goal_maps, obstacles_maps, store_intermediate_results=False):
            maps = cost_maps, start_maps, goal_maps, obstacles_maps
            limit = int(self.Tmax * cost_maps.shape[-1] ** 2)
            found = dense_astar(*maps, g_ratio=self.g_ratio, max_steps=limit, horizon="batch")
            return namedtuple("Output", "histories")(found[0].float())

    cost, *maps = rooms(1, 20, 20)
    optimiser = torch.optim.SGD([cost.requires_grad_()], lr=0.01)
    for _ in range(2):
        histories = DifferentiableAstar()(cost, maps[0], goal_maps=maps[1], obstacles_maps=maps[2]).histories
        loss = (histories * torch.arange(20)).mean()
        loss.backward()
        optimiser.step()
        print(loss.item())


def long_search():
    from forks import Stock
    from problems import rooms

    class DifferentiableAstar(Stock):
        forward = Stock.forward

    cost, *maps = rooms(2, 80, 80)
    optimiser, search = torch.optim.SGD([cost.requires_grad_()], lr=0), DifferentiableAstar(Tmax=1 / 16)
    for _ in range(3):
        search(cost, *maps).histories.mean().backward()
        optimiser.step()


def recovers():
    try:
        torch.ones(2**40)  # Too large.
    except torch.cuda.OutOfMemoryError:
        print("caught")


def ranks():
    torch.distributed.init_process_group("gloo")
    model = nn.parallel.DistributedDataParallel(nn.Linear(8, 1))
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(2):
        model(torch.ones(1000 * (1 + torch.distributed.get_rank()), 8)).mean().backward()  # A rank's share.
        optimiser.step()
    torch.distributed.destroy_process_group()


def roles():
    model = nn.Linear(512, 512, bias=False)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
    for inputs in DataLoader([torch.ones(1).expand(4096, 512)] * 3, batch_size=1):
        model(inputs).tanh().mean().backward()
        optimiser.step()


def segments(is_checkpointed):
    def step(state):
        return (state * weight).tanh()

    state = weight = torch.ones(64, 64, requires_grad=True)
    for _ in range(50):
        state = checkpoint(step, state, use_reentrant=False) if is_checkpointed else step(state)
    state.sum().backward()


def fragments():
    """A small tensor that stays is all that is left of a large segment, and the next request is larger."""
    torch.empty(150 * 2**20, dtype=torch.uint8)
    kept = torch.empty(2 * 2**20, dtype=torch.uint8)
    return kept, torch.empty(160 * 2**20, dtype=torch.uint8)


def scales():
    weight, scaler = nn.Parameter(torch.ones(4)), torch.amp.GradScaler("cpu")
    optimiser = torch.optim.SGD([weight], lr=0.1)
    for factor in (1, 1e36, 1):  # The second step is skipped.
        loss = weight.square().sum() * factor
        optimiser.zero_grad()
        scaler.scale(loss).backward()
        scaler.step(optimiser)
        scaler.update()
        print(loss.item())


def prints_a_loss():
    weight = nn.Parameter(torch.ones(4))
    loss = weight.square().sum()
    loss.backward()
    torch.optim.SGD([weight], lr=0.1).step()
    print(loss.item())


def leaves(*arguments):
    print(__name__, *arguments)
    sys.exit(int(arguments[0]))


def fails():
    raise KeyError("<b>mine</b>")  # Crashes.


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
