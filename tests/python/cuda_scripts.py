"""Programs for test_cuda_profile.py. They read no result, and so also run where kernels do nothing."""

import os
import sys

MIB = 2**20


def train(device, batches=3, keeps=False, second=None):
    import torch

    model, kept = torch.nn.Linear(256, 1024).to(device), []
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(int(batches)):
        out = model(torch.ones(1024, 256).to(device))
        out.to(second or device).tanh().sum().backward()
        optimiser.step()
        if keeps:
            kept.append(out.detach())  # Keeps.


def split():
    train("cuda:0", second="cuda:1")


def configures():
    os.environ["PYTORCH_CUDA_ALLOC_CONF"] = "max_split_size_mb:77"
    import torch

    torch.ones(4).sum()
    print(torch.cuda.is_initialized(), flush=True)
    if (child := os.fork()) == 0:
        torch.ones(4, device="cuda")
        os._exit(0)
    print(os.waitpid(child, 0)[1])
    train("cuda")
    print(torch.cuda.memory_stats()["max_split_size"] // MIB)


def stays_on_the_cpu():
    import torch

    train("cpu")
    print(torch.cuda.is_initialized())


def peaks():
    import torch

    weight = torch.ones(4, device="cuda", requires_grad=True)
    optimiser = torch.optim.SGD([weight], lr=0.1)
    for size, resets in ((200, True), (40, False), (10, False)):
        torch.empty(size * MIB, dtype=torch.uint8, device="cuda")
        if resets:
            torch.cuda.reset_peak_memory_stats()
        weight.sum().backward()
        optimiser.step()
    print(torch.cuda.max_memory_allocated() // MIB)


def recorded(path):
    import torch

    from astarscope.torch import Recorder

    with Recorder(path, "cuda") as recorder:
        print(torch.cuda.is_initialized())
        for size in (40, 10):
            torch.empty(size * MIB, dtype=torch.uint8, device="cuda")
            recorder.step()
    print(torch.cuda.max_memory_allocated() // MIB)


def fragments(snapshot=None):
    import torch

    if snapshot:
        torch.cuda.memory._record_memory_history(stacks="python")
    torch.cuda.set_per_process_memory_fraction(300 * MIB / torch.cuda.mem_get_info()[1])
    torch.empty(280 * MIB, dtype=torch.uint8, device="cuda")
    kept = [torch.empty(size * MIB, dtype=torch.uint8, device="cuda") for size in (130, 2)]
    del kept[0]
    try:
        torch.empty(200 * MIB, dtype=torch.uint8, device="cuda")
    finally:
        if snapshot:
            torch.cuda.memory._dump_snapshot(snapshot)


def varied(snapshot):
    """Sizes that leave remainders and holes."""
    import random

    import torch

    torch.cuda.memory._record_memory_history(stacks="python")
    draw, kept = random.Random(0), {}
    for _ in range(2000):
        kept[draw.randrange(12)] = torch.empty(
            int(2 ** draw.uniform(8, 24.5)), dtype=torch.uint8, device="cuda"
        )
    kept.clear()
    torch.cuda.memory._dump_snapshot(snapshot)
    print(torch.cuda.max_memory_allocated(), torch.cuda.max_memory_reserved())


def finds_no_engine():
    import torch

    from astarscope.torch._oom import count_refusals, is_out_of_memory

    torch.ones(1, device="cuda")
    error, before = (
        RuntimeError("GET was unable to find an engine to execute this computation"),
        count_refusals(),
    )
    print(is_out_of_memory(error, before))
    try:
        torch.empty(2**42, dtype=torch.uint8, device="cuda")
    except torch.cuda.OutOfMemoryError:
        print(is_out_of_memory(error, before))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
