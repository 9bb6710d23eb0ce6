"""Under `profile`, a script's results, signals, environment and resource figures are as without it."""

import signal
from contextlib import ExitStack

import pytest
import torch
import torch.nn.functional as F
from torch import fft, linalg

from astarscope.torch import Recorder
from profiling import needs_tracing, profile_apart, python

pytestmark = [pytest.mark.every_pytorch, needs_tracing, pytest.mark.filterwarnings("ignore")]

UNARY = """abs acos angle asinh atan conj cos cosh exp expm1 log log1p neg reciprocal rsqrt sgn sigmoid sin
sqrt square tan tanh sum prod mean std var trace det logdet inverse pinverse matrix_exp tril diag flipud cov
corrcoef clone real max median sort frac erf lgamma logit"""
LINALG = "pinv inv det slogdet svd svdvals qr eigvals norm cond matrix_rank lu matrix_norm vector_norm"
BINARY = "add sub mul div pow matmul kron inner tensordot maximum atan2 logaddexp dist cdist"

OPERATIONS = {
    **{name: lambda a, _, name=name: getattr(torch, name)(a) for name in UNARY.split()},
    **{f"linalg.{name}": lambda a, _, name=name: getattr(linalg, name)(a) for name in LINALG.split()},
    **{
        f"fft.{name}": lambda a, _, name=name: getattr(fft, name)(a)
        for name in ("fft", "ifft2", "hfft", "irfft", "hfftn")
    },
    **{name: getattr(torch, name) for name in BINARY.split()},
    "solve": linalg.solve,
    "conjugate product": lambda a, b: a.mH @ b.conj(),
    "imaginary part of a conjugate": lambda a, b: a.conj().imag @ b.real,
    "cholesky": lambda a, _: linalg.cholesky(a @ a.mH + torch.eye(6)),
    "eigvalsh": lambda a, _: linalg.eigvalsh(a + a.mH),
    "matrix_power": lambda a, _: linalg.matrix_power(a, -3),
    "multi_dot": lambda a, b: linalg.multi_dot([a, b, a]),
    "einsum": lambda a, b: torch.einsum("ij,kj,kl->il", a, b.conj(), a),
    "cumprod": lambda a, _: a.cumprod(0),
    "masked_fill": lambda a, b: a.masked_fill(torch.eye(6) == 0, b[0, 0]),
    "indexing": lambda a, b: a[[0, 0, 3]] * b[torch.arange(6) % 2 == 0],
    "views": lambda a, _: a.t().reshape(-1).chunk(3)[1].narrow(0, 1, 5).unfold(0, 2, 1),
    "in place": lambda a, b: a.clone().mul_(b).t_().index_add_(0, torch.tensor([1] * 6), b),
    "random": lambda a, _: a * torch.randn_like(a) + torch.randperm(6),
    "dropout": lambda a, _: F.dropout(a),
    "linear": lambda a, b: F.linear(a.expand(2, 6, 6), b, b[0]),
    "bilinear": lambda a, b: F.bilinear(a, b, a.expand(2, 6, 6)),
    "convolution": lambda a, b: F.conv2d(a[None, None], b[None, None, :3, :3], padding=1),
    "norms": lambda a, b: F.layer_norm(F.batch_norm(a, None, None, training=True), [6], b[0]),
    "attention": lambda a, b: F.scaled_dot_product_attention(a[None, None], b[None, None], b[None, None]),
    "lstm": lambda a, _: torch.nn.LSTM(6, 4)(a)[0],
    "transformer": lambda a, _: torch.nn.TransformerEncoderLayer(6, 2, 8, batch_first=True).eval()(a[None]),
    "cross_entropy": lambda a, _: F.cross_entropy(a, torch.arange(6)),
    "interpolate": lambda a, _: F.interpolate(a[None, None], scale_factor=1.5, mode="bilinear"),
    "sparse": lambda a, b: torch.sparse.mm(a.to_sparse(), b),
    "vmap": lambda a, b: torch.vmap(torch.dot)(a, b),
    "second derivative": lambda a, _: torch.autograd.grad(a.sin().abs().sum(), a, create_graph=True)[0],
    "forward derivative": lambda a, b: torch.func.jvp(lambda x: x @ b.detach(), (a.detach(),), (b.detach(),))[
        1
    ],
}

SETTINGS = {
    "real": (torch.float32, []),
    "complex": (torch.complex64, []),
    "autocast": (torch.float32, [lambda: torch.autocast("cpu")]),
    "inference": (torch.float32, [torch.inference_mode, lambda: torch.autocast("cpu")]),
    "complex inference": (torch.complex64, [torch.inference_mode]),
}


def outcome_of(operation, dtype, contexts):
    """The bytes of its results and gradients, or None where PyTorch does not support it."""
    torch.manual_seed(0)
    inputs = [torch.randn(6, 6, dtype=dtype, requires_grad=True) for _ in range(2)]
    try:
        with ExitStack() as stack:
            for context in contexts:
                stack.enter_context(context())
            results = operation(*inputs)
        results = list(results) if isinstance(results, tuple) else [results]
        if results[0].requires_grad:
            results[0].abs().sum().backward()
    except (RuntimeError, TypeError, ValueError):
        return None
    tensors = [*results, *(each.grad for each in inputs if each.grad is not None)]
    return [
        (t.dtype, t.shape, t.detach().resolve_conj().to(torch.complex128).numpy().tobytes()) for t in tensors
    ]


@pytest.mark.parametrize("setting", SETTINGS)
def test_operations_give_the_same_bits(run_path, setting):
    def outcomes():
        return {name: outcome_of(operation, *SETTINGS[setting]) for name, operation in OPERATIONS.items()}

    plain = outcomes()
    with Recorder(run_path, "cpu", trace=True) as recorder:
        traced = outcomes()
        assert recorder._profiler.tracer.operations > len(OPERATIONS)
    assert sum(outcome is not None for outcome in plain.values()) > 60
    # A mode cannot tell `pinverse`, which turns the CPU's autocast off, from the `linalg.pinv` that it calls.
    excused = {"pinverse"} if setting in ("autocast", "inference") else set()
    if torch.__version__ < "2.6" and excused:  # These call other operations there.
        excused |= {"matrix_exp", "lstm"}
    assert {name for name in OPERATIONS if traced[name] != plain[name]} <= excused


SURROUNDINGS = """
import os, sys
print("numpy" in sys.modules, "torch" in sys.modules, sys.path[0], sorted(globals()))
os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
import resource, signal, threading, torch

torch.ones(400, 2**20, dtype=torch.uint8)
print(torch.get_num_threads(), "torch._dynamo" in sys.modules, sorted(os.environ.items()))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
weight = torch.ones(4, requires_grad=True)
optimiser = torch.optim.SGD([weight], 0.1)
for _ in range(3):
    weight.sum().backward()
    optimiser.step()
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >= peak, threading.active_count(), sys.gettrace())
print([signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)], flush=True)
try:
    os.kill(os.getpid(), signal.SIGTERM)
except BaseException:
    print("still running")
"""


def test_its_surroundings_are_the_same(tmp_path, run_path, read_run):
    script = tmp_path / "script.py"
    script.write_text(SURROUNDINGS)
    plain, profiled = python(script), profile_apart("--run", run_path, script)
    assert (profiled.stdout, profiled.returncode) == (plain.stdout, -signal.SIGTERM)
    assert len(read_run("batch")) == 3


def test_a_script_may_import_the_package_before_pytorch(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from astarscope.torch import DifferentiableAstar\nDifferentiableAstar()")
    ended = profile_apart("--quiet", script)
    assert (ended.returncode, ended.stderr) == (0, "")
