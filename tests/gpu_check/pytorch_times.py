"""Times dense PyTorch and cuDNN on the card, for the GPU check. With no card it only rehearses."""

import time

import torch
from torch import nn

from astarscope.torch import DifferentiableAstar
from dense_reference import dense_astar
from networks import cnn, unet
from problems import Batch, rooms

IS_REAL = torch.cuda.is_available()
DEVICE = torch.device("cuda" if IS_REAL else "cpu")
HEIGHT, WIDTH = (200, 400) if IS_REAL else (40, 60)


def best_seconds(work, rounds=4):
    """The first round warms up."""
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        work()
        if IS_REAL:
            torch.cuda.synchronize()
        times.append(time.perf_counter() - began)
    return min(times[1:])


def time_searches():
    cost, *maps = Batch(*(part.to(DEVICE) for part in rooms(1, HEIGHT, WIDTH)))
    cost.requires_grad_()
    dense_steps = 300

    def dense():
        with DEVICE:
            histories = dense_astar(cost, *maps, g_ratio=0.5, max_steps=dense_steps, horizon="off")[0]
        torch.autograd.grad(histories, cost, histories.detach())

    dense_step = best_seconds(dense, rounds=3) / dense_steps
    print(f"        dense PyTorch, both passes of {dense_steps} steps: {1e6 * dense_step:.0f} us a step")
    for place in ("gpu", "cpu", "auto") if IS_REAL else ("cpu", "auto"):
        astar = DifferentiableAstar(horizon="off", search_on=place).eval()

        def sparse(astar=astar):
            histories = astar(cost, *maps).histories
            torch.autograd.grad(histories, cost, histories.detach())

        step = best_seconds(sparse) / astar(cost, *maps).histories.sum().item()
        print(
            f"        search_on={place}: {1e6 * step:.2f} us a step, {dense_step / step:,.0f} times as fast"
        )


def weights_of(layers):
    """For (convolution, norm, channels in, channels out), under the names that `networks` reads."""
    weights = {}
    for convolution, norm, ins, outs in layers:
        has_bias = not norm or norm.startswith("model")
        for name, module in (
            (convolution, nn.Conv2d(ins, outs, 3, bias=has_bias)),
            (norm, nn.BatchNorm2d(outs)),
        ):
            if name:
                weights |= {f"{name}.{key}": value.to(DEVICE) for key, value in module.state_dict().items()}
    return weights


def cnn_weights():
    widths = (2, 32, 64, 128, 256, 1)
    return weights_of((f"model.{3 * i}", f"model.{3 * i + 1}", *widths[i : i + 2]) for i in range(5))


def unet_weights():
    widths = (8, 12, 16, 32, 48, 64)
    pairs = [(f"down.{level}", (2, *widths)[level], widths[level]) for level in range(6)]
    pairs += [(f"up.{level}", widths[level + 1] + widths[level], widths[level]) for level in range(5)]
    layers = [
        (f"{name}.conv{half}", f"{name}.norm{half}", outs if half else ins, outs)
        for name, ins, outs in pairs
        for half in range(2)
    ]
    return weights_of([*layers, ("head", "", 8, 1)])


def time_network(network, weights, shape):
    trained = [value.requires_grad_() for name, value in weights.items() if name.endswith(("weight", "bias"))]

    def seconds_in(layout):
        problems = torch.rand(shape, device=DEVICE).contiguous(memory_format=layout)
        return best_seconds(lambda: torch.autograd.grad(network(problems, weights).sigmoid().sum(), trained))

    for allow_tf32 in (False, True):
        torch.backends.cudnn.allow_tf32 = allow_tf32
        seconds = min(seconds_in(layout) for layout in (torch.contiguous_format, torch.channels_last))
        print(
            f"        {network.__name__}, {shape[0]} of {shape[3]}x{shape[2]}, "
            f"TF32 {'on' if allow_tf32 else 'off'}: forward and backward {1e3 * seconds:.2f} ms"
        )


if __name__ == "__main__":
    where = torch.cuda.get_device_name() if IS_REAL else "the CPU, as a rehearsal"
    print(f"        PyTorch {torch.__version__} on {where}")
    torch.backends.cudnn.benchmark = True
    time_searches()
    time_network(unet, unet_weights(), (4, 2, HEIGHT, WIDTH))
    time_network(cnn, cnn_weights(), (100 if IS_REAL else 2, 2, 32, 32))
