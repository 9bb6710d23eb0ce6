"""Compares `compact_tape` with the same code untouched. Each measurement has a process of its own.

To add the published module, name its differentiable_astar.py in the variable PUBLISHED_ASTAR.
"""

import gc
import hashlib
import json
import os
import re
import runpy
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import torch
from torch import nn

import forks
from astarscope.torch import compact_tape
from problems import ROOT, Batch, one_hot, rooms
from saved_bytes import saved_bytes

MIB = 2**20
STEPS = 600
ROUNDS = 5


def search_work(name, steps):
    if name == "published":
        from PIL import Image

        kind = runpy.run_path(os.environ["PUBLISHED_ASTAR"])["DifferentiableAstar"]
        free = torch.tensor(np.array(Image.open(ROOT / "maps/rooms.png").convert("L")) > 127).float()[
            None, None
        ]
        batch = Batch(
            torch.ones_like(free), one_hot([(0, 0)], 200, 400), one_hot([(399, 199)], 200, 400), free
        )
    else:
        kind, batch = getattr(forks, name), rooms(1, 200, 400)
    astar, cost = kind(Tmax=(steps + 0.5) / 400**2), batch.cost.requires_grad_()
    return lambda: astar(cost, *batch[1:]).histories, [cost, *astar.parameters()]


def network_work(name):
    if name == "cnn":
        layers = [[nn.Conv2d(32, 32, 3, padding=1), nn.BatchNorm2d(32), nn.ReLU()] for _ in range(12)]
        model, inputs = (
            nn.Sequential(*(nn.Sequential(*layer) for layer in layers)),
            torch.randn(8, 32, 64, 64),
        )
    else:
        model = nn.TransformerEncoder(nn.TransformerEncoderLayer(256, 4, 1024, batch_first=True), 6)
        inputs = torch.randn(8, 128, 256)
    return lambda: model(inputs), list(model.parameters())


def resident_bytes(field):
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def serve(name, steps, is_compact):
    """Answers each line on standard input with the figures of one forward and backward pass."""
    clock = (
        time.process_time if torch.get_num_threads() == 1 else time.perf_counter
    )  # Other load counts less.
    torch.manual_seed(0)
    idle = resident_bytes("VmRSS")
    forward, leaves = search_work(name, steps) if steps else network_work(name)
    leaves = [leaf for leaf in leaves if leaf.requires_grad]
    for request in sys.stdin:
        began, saved = clock(), None
        with compact_tape() if is_compact else nullcontext():
            output = forward()
        if request.strip() == "weigh":
            saved = saved_bytes(output)
        upstream = torch.linspace(-1, 1, output.numel()).view_as(output)
        results = [output.detach(), *torch.autograd.grad(output, leaves, upstream)]
        seconds = clock() - began
        bits = hashlib.sha256(
            b"".join(result.contiguous().numpy().tobytes() for result in results)
        ).hexdigest()
        figures = {"seconds": seconds, "peak": resident_bytes("VmHWM") - idle, "saved": saved, "bits": bits}
        print(json.dumps(figures | {"visited": int(output.count_nonzero())}), flush=True)
        del output, results
        gc.collect()


def start(name, steps, is_compact, **variables):
    command = [sys.executable, "-W", "ignore", __file__, "--serve", name, str(steps), str(int(is_compact))]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | variables
    )


def ask(server, request="time"):
    print(request, file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


def peak_of_network(name, is_compact):
    """With freed tensors unmapped. Otherwise the heap's luck varies it by more than the tape could."""
    with start(name, 0, is_compact, MALLOC_MMAP_THRESHOLD_="65536") as server:
        return ask(server)["peak"]


def compare(name, steps, rounds):
    with start(name, steps, False) as plain, start(name, steps, True) as compact:
        pairs = [
            (ask(plain), ask(compact)) for _ in range(rounds)
        ]  # By turns, so that both meet the same load.
        saved = [ask(server, "weigh")["saved"] for server in (plain, compact)]
    if any(before["bits"] != after["bits"] for before, after in pairs):
        sys.exit(f"{name}: the results differ")
    ratio = min(after["seconds"] for _, after in pairs) / min(before["seconds"] for before, _ in pairs)
    # The first pass also pays for the heap's pages, which the later ones find waiting.
    first_ratio = pairs[0][1]["seconds"] / pairs[0][0]["seconds"]
    before, after = (
        figures["peak"] if steps else peak_of_network(name, is_compact)
        for is_compact, figures in enumerate(pairs[0])
    )
    print(
        f"{name:18} equal to the bit; {ratio:.2f} times the time, and {first_ratio:.2f} in the first pass; "
        f"peak {before / MIB:,.0f} to {after / MIB:,.0f} MiB resident; "
        f"saved {saved[0] / MIB:,.1f} to {saved[1] / MIB:,.1f} MiB ({saved[0] / saved[1]:.3g} times less)"
    )


def whole_search():
    with start("published", 400**2 - 1, True) as server:
        figures = ask(server, "weigh")
    with start("published", STEPS, False) as server:
        untouched = ask(server, "weigh")["saved"] / STEPS
    steps = figures["visited"]
    print(
        f"published, to its end: {steps:,} steps and the backward pass in {figures['seconds']:.0f} s; peak "
        f"{figures['peak'] / MIB:,.0f} MiB resident; saved {figures['saved'] / steps:,.0f} bytes a step, "
        f"against {untouched:,.0f} untouched"
    )


def main(wanted):
    print(f"Searches take {STEPS} steps at 400x200. Best times. Threads: {torch.get_num_threads()}.")
    has_published = "PUBLISHED_ASTAR" in os.environ
    cases = [(fork.__name__, STEPS, ROUNDS) for fork in forks.FORKS]
    cases += [("cnn", 0, 4 * ROUNDS), ("transformer", 0, 4 * ROUNDS)] + [
        ("published", STEPS, ROUNDS)
    ] * has_published
    for case in cases:
        if not wanted or case[0] in wanted:
            compare(*case)
    if not has_published:
        print("The published module was NOT measured, since PUBLISHED_ASTAR is not set.")
    elif not wanted or "whole" in wanted:
        whole_search()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(sys.argv[2], int(sys.argv[3]), sys.argv[4] == "1")
    else:
        main(sys.argv[1:])
