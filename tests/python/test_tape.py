"""The compact tape must give the bits of the same code untouched."""

import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.checkpoint import checkpoint

import forks
from astarscope.torch import _compact_tape, _delta_chain, compact_tape
from problems import rooms
from saved_bytes import collect_garbage, saved_bytes

pytestmark = pytest.mark.every_pytorch
STEPS, CELLS = 60, 4096


@pytest.fixture(params=["host", "any device"])
def kernels(request, monkeypatch):
    """The operations that serve a GPU run on the CPU too."""
    if request.param == "any device":
        monkeypatch.setattr(_delta_chain, "_Host", _delta_chain._AnyDevice)


def assert_same_bits(actual, expected):
    for ours, theirs in zip(actual, expected, strict=True):
        assert (ours.dtype, ours.stride()) == (theirs.dtype, theirs.stride())
        assert torch.equal(
            *(each.detach().flatten().contiguous().view(torch.uint8) for each in (ours, theirs))
        )


def both_ways(program):
    """Runs `program(tape)` untouched and with the tape. It gives tensors, and the bytes that it saved."""
    runs = []
    for tape in (nullcontext, compact_tape):
        torch.manual_seed(0)
        runs.append(program(tape))
    (expected, whole), (actual, compact) = runs
    assert_same_bits(actual, expected)
    return whole / compact


def changing(like, steps=STEPS):
    """New tensors that each differ from the last in one cell."""
    state = torch.rand(like.shape, device=like.device).to(like.dtype)
    for step in range(steps):
        state = state.clone()
        state.view(-1)[step * 7] = step
        yield state


def unrolled(weight, step=torch.mul, steps=STEPS):
    scale = torch.ones_like(weight)
    return sum(step(weight, state).sum() + (weight * scale).sum() for state in changing(weight, steps))


def shrinkage(step, dtype=torch.float32, shape=(CELLS,), device="cpu"):
    def program(tape):
        weight = torch.rand(shape, device=device).to(dtype).requires_grad_()
        with tape():
            total = unrolled(weight, step)
        saved = saved_bytes(total)
        return [total, *torch.autograd.grad(total.abs() if total.is_complex() else total, weight)], saved

    return both_ways(program)


def live_chains():
    collect_garbage()
    return [each for each in gc.get_objects() if type(each) is _delta_chain.DeltaChain]


@pytest.mark.parametrize("fork", [forks.Stock, *forks.FORKS])
def test_a_fork_keeps_its_results_in_a_fraction_of_the_memory(fork, device):
    def program(tape):
        cost, *maps = (part.to(device) for part in rooms(2, 60, 80))
        astar = fork(Tmax=0.03).to(device)
        with tape():
            histories, paths = astar(cost.requires_grad_(), *maps)
        saved = saved_bytes(histories)
        leaves = [cost, *astar.parameters()]
        return [histories, paths, *torch.autograd.grad(histories, leaves, torch.randn_like(histories))], saved

    assert both_ways(program) > 10


@pytest.mark.parametrize(
    "step",
    [
        pytest.param(lambda weight, state: weight.t() @ state.t(), id="transposed"),
        pytest.param(lambda weight, state: weight[::2, 1:] * state[1::2, :-1], id="sliced"),
        pytest.param(lambda weight, state: weight * state[:1].expand(64, 64), id="expanded"),
        pytest.param(lambda weight, state: weight[0, :8] * state.flatten().unfold(0, 8, 3), id="overlapping"),
        pytest.param(lambda weight, state: (weight + state) * (weight - state), id="two of one operation"),
        pytest.param(lambda weight, state: (weight * state).relu_(), id="in place"),
        pytest.param(lambda weight, state: weight.masked_fill(state > 0.5, 0), id="bool"),
    ],
)
def test_layouts_come_back_as_they_were(step, device):
    assert shrinkage(step, shape=(64, 64), device=device) > 5


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.float64, torch.complex64])
@pytest.mark.usefixtures("kernels")
def test_every_type_and_an_odd_length(dtype):
    assert shrinkage(torch.mul, dtype, (4099,)) > 10


def test_a_lazy_conjugate_stays_one():
    assert shrinkage(lambda weight, state: weight * (state * 1j).conj(), torch.complex64) == pytest.approx(
        1, 0.1
    )


def test_a_loop_around_a_single_operation():
    def program(tape):
        weight = torch.rand(CELLS, requires_grad=True)
        with tape():
            total = sum((weight * state).sum() for state in changing(weight, 500))
        saved = saved_bytes(total)
        return torch.autograd.grad(total, weight), saved

    assert both_ways(program) > 5


@pytest.mark.usefixtures("kernels")
def test_nans_and_signed_zeros_keep_their_bits():
    patterns = torch.tensor([0, -(2**31), 0x7FC00000, 0x7FC00123, -1, 0x7F800000], dtype=torch.int32)
    weight, products, expected = torch.ones(CELLS, requires_grad=True), [], []
    with compact_tape():
        for step in range(STEPS):
            state = torch.zeros(CELLS, dtype=torch.int32)
            state[:6] = patterns.roll(step)
            expected.append(state.clone().view(torch.float32))
            products.append(weight * state.view(torch.float32))
    assert live_chains()
    assert_same_bits([product.grad_fn._saved_other for product in products], expected)


@pytest.mark.usefixtures("kernels")
def test_several_passes_in_any_order_and_a_loop_that_goes_on_between_them():
    def program(tape):
        weight, totals, results = torch.rand(CELLS, requires_grad=True), [0], []
        with tape():
            for step, state in enumerate(changing(weight, 3 * STEPS)):
                totals.append(totals[-1] + (weight * state).sin().sum())
                if step % 50 == 49:
                    for total in (totals[-1], totals[3], totals[step // 2]):
                        results += torch.autograd.grad(total, weight, retain_graph=True)
        return results, saved_bytes(totals[-1])

    assert both_ways(program) > 10


def test_two_graphs_at_once_and_passes_on_two_threads():
    def program(tape):
        weight = torch.rand(CELLS, requires_grad=True)
        with tape():
            totals = [unrolled(weight, lambda *pair: torch.mul(*pair).sin()) for _ in range(2)]
        with ThreadPoolExecutor(4) as threads:
            passes = threads.map(
                lambda total: torch.autograd.grad(total, weight, retain_graph=True), totals * 4
            )
            return [gradient for (gradient,) in passes], saved_bytes(sum(totals))

    assert both_ways(program) > 5


def test_a_second_derivative():
    def program(tape):
        weight = torch.rand(CELLS, requires_grad=True)
        with tape():
            total = unrolled(weight, lambda *pair: torch.mul(*pair).sin())
            saved = saved_bytes(total)
            (slope,) = torch.autograd.grad(total, weight, create_graph=True)
            return torch.autograd.grad(slope.square().sum(), weight), saved

    assert both_ways(program) > 5


def test_autocast():
    def step(weight, state):
        with torch.autocast("cpu", dtype=torch.bfloat16):
            return torch.mm(weight, state).float().cos()

    assert shrinkage(step, shape=(64, 64)) > 1.5


@pytest.mark.parametrize("use_reentrant", [False, True])
def test_checkpointing_inside_and_around(use_reentrant):
    def program(tape):
        def step(weight, state):
            return checkpoint(
                lambda *pair: torch.mul(*pair).sin(), weight, state, use_reentrant=use_reentrant
            )

        def whole_loop(weight):
            with tape():
                return unrolled(weight)

        weight = torch.rand(CELLS, requires_grad=True)
        with tape():
            total = unrolled(weight, step) + checkpoint(whole_loop, weight, use_reentrant=use_reentrant)
            total.backward()
        return [weight.grad], 1

    both_ways(program)


@pytest.mark.parametrize("changed", [0, 1, 30, STEPS - 3, STEPS - 1])
@pytest.mark.parametrize("is_early", [False, True])
def test_a_change_in_place_raises_or_leaves_the_gradient_right(changed, is_early):
    weight, total, states = torch.rand(CELLS, requires_grad=True), 0, []
    originals = list(changing(weight))
    with compact_tape():
        for step, state in enumerate(originals):
            states.append(state.clone())
            total = total + (weight * states[-1]).sum()
            weight.exp()
            if is_early and step == changed:
                states[-1][:9].add_(1)
    if not is_early:
        states[changed][:9].add_(1)
    if is_early or changed >= STEPS - 2:  # It had not been compacted yet.
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            total.backward()
    else:
        total.backward()
        assert torch.equal(weight.grad, sum(reversed(originals)))


@pytest.mark.skipif(not hasattr(torch, "compile"), reason="this PyTorch has no compiler")
@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_a_compiled_step_with_a_break_in_its_graph(backend):
    def step(weight, state):
        product = (weight * state).sin()
        torch._dynamo.graph_break()
        return product[state > -1].cos()

    def program(tape):
        weight = torch.rand(CELLS, requires_grad=True)
        with tape():
            total = unrolled(weight, torch.compile(step, backend=backend))
        assert bool(live_chains()) == (tape is compact_tape)
        return torch.autograd.grad(total, weight), 1

    torch.compiler.reset()
    frames = torch._dynamo.utils.counters["frames"]
    before = frames["total"]
    both_ways(program)
    assert frames["total"] - before < 10  # The tape's own functions are not among them.


@pytest.mark.skipif(torch.__version__ < "2.1", reason="this PyTorch has other modes")
def test_a_changed_output_raises_under_a_dispatch_mode_too():
    class Watching(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            return func(*args, **kwargs or {})

    with compact_tape(), Watching():
        output = torch.rand(CELLS, requires_grad=True).exp()
        output[:5] += 1
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            output.sum().backward()


def test_a_changed_parameter_raises():
    layer = nn.Linear(64, 64)
    with compact_tape():
        output = layer(layer(torch.rand(8, 64))).sum()
    with torch.no_grad():
        layer.weight.add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        output.backward()


def test_what_two_operations_save_is_stored_once():
    weight = torch.rand(CELLS, requires_grad=True)
    with compact_tape():
        total = unrolled(weight, lambda w, state: w * state + (w.view(64, 64) * state.view(64, 64)).flatten())
    assert total.requires_grad
    assert len(live_chains()) == 1


def test_parameters_and_unchanged_inputs_are_never_copied():
    layers = [nn.Linear(64, 64) for _ in range(12)]
    for layer in layers:
        nn.init.eye_(layer.weight)
    mask, sequence, state = torch.ones(64, 64), torch.ones(12, 64, 64), torch.rand(64, 64, requires_grad=True)
    with compact_tape():
        for layer, inputs in zip(layers, sequence, strict=True):
            state = layer(state * mask * inputs + torch.rand(64, 64))
    assert not live_chains()


def test_constants_that_take_turns_add_nothing_to_the_tape():
    weight, masks = torch.rand(CELLS, requires_grad=True), list(changing(torch.empty(CELLS), 3))
    with compact_tape():
        total = sum((weight * masks[step % 3]).sum() for step in range(300))
    assert total.requires_grad
    assert sum(len(chain._ends) for chain in live_chains()) <= 3


def test_tensors_that_do_not_repeat_are_kept_as_they_are_and_seldom_compared(monkeypatch):
    comparisons = []
    monkeypatch.setattr(_compact_tape, "are_similar", lambda one, _: comparisons.append(len(one)))
    state = torch.rand(CELLS, requires_grad=True)
    with compact_tape():
        for _ in range(300):
            state = (state + torch.rand(CELLS)).sin().cos()
    assert 0 < len(comparisons) < 30


def test_everything_goes_with_its_graph_while_the_tape_stays_open():
    weight = torch.rand(CELLS, requires_grad=True)
    with compact_tape():
        total = unrolled(weight, lambda *pair: torch.mul(*pair).exp())
        chains = [weakref.ref(chain) for chain in live_chains()]
        gc.disable()
        del total
        gc.enable()
        assert chains
        assert not any(chain() for chain in chains)


def test_a_long_graph_is_freed_without_recursion():
    program = """
import threading, torch
from astarscope.torch import compact_tape
states = [torch.ones(4, requires_grad=True)]
with compact_tape():
    for _ in range(5000):
        states[0] = states[0].sin()
threading.stack_size(256 * 1024)
threading.Thread(target=states.clear).start()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_graphs_that_always_overlap_do_not_add_up():
    weight, recent = torch.rand(1024, requires_grad=True), []
    with compact_tape():
        for step in range(3000):
            state = torch.zeros(1024)
            state[step % 1000 : step % 1000 + 24] = step
            recent = [*recent[-4:], (weight * state).sin()]
    assert 0 < sum(chain._log.numel() * 8 for chain in live_chains()) < 30 * 4096


def test_sparse_and_meta_tensors_pass_through():
    def program(tape):
        weight = torch.rand(64, 64, requires_grad=True)
        with tape():
            total = unrolled(weight, lambda weight, state: torch.sparse.mm(state.to_sparse(), weight), 5)
            meta = torch.empty(CELLS, device="meta", requires_grad=True)
            assert sum(meta * torch.empty_like(meta) for _ in range(5)).is_meta
        return torch.autograd.grad(total, weight), 1

    both_ways(program)
