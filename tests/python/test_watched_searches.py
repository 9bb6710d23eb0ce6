"""A class with the published name gives way to the sparse engine only if it gives the same results."""

import importlib
import random
from collections import namedtuple
from contextlib import ExitStack

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.checkpoint import checkpoint

import forks
from astarscope.torch import _watchers
from problems import from_text, relative_error, rooms, scattered, solve
from saved_bytes import saved_bytes

pytestmark = pytest.mark.every_pytorch
pytest.importorskip("torch", minversion="2.1")
published = importlib.import_module("astarscope.torch._tracing.published")


class Watch:
    """Takes the recorder's place."""

    def __init__(self):
        self.reports, self.details = [], []

    def _see_search(self, detail):
        self.details.append(detail)


@pytest.fixture
def watch(monkeypatch):
    def begin(*, replace=True, tracing=False):
        published.watch_searches(
            undo, replace=replace, is_tracing=lambda: tracing, report=lambda *news: seen.reports.append(news)
        )
        return seen

    seen = Watch()
    monkeypatch.setattr(_watchers, "watchers", [seen])
    with ExitStack() as undo:
        yield begin


def changed(change):
    """The stock search, with `change(module, output, *maps)` made to its output."""

    class Fork(forks.Stock):
        def forward(self, *maps):
            return change(self, super().forward(*maps), *maps)

    return Fork


@pytest.mark.parametrize("shape", [(1, 40, 60), (4, 40, 40), (2, 60, 40)])
@pytest.mark.parametrize(("g_ratio", "Tmax", "training"), [(0.5, 0.1, True), (0.7, 0.1, False)])
def test_the_stock_search_gives_way(watch, capsys, shape, g_ratio, Tmax, training):
    batch = rooms(*shape)
    batch = batch._replace(cost=batch.cost - 1)
    expected, expected_gradient = solve(batch, forks.Stock(g_ratio, Tmax).train(training))
    seen = watch()
    output, gradient = solve(batch, forks.as_published(forks.Stock)(g_ratio, Tmax).train(training))
    assert seen.reports == [("sparse", "")]
    assert [detail.engine for detail in seen.details] == ["sparse"]
    assert type(output) is forks.Output
    assert torch.equal(output.histories, expected.histories)
    assert relative_error(gradient, expected_gradient) < 1e-4
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("fork", "difference"),
    [
        (forks.Colder, "its gradient differs by"),
        (forks.Euclidean, "it visits other cells"),
        (forks.FourNeighbours, "it visits other cells"),
        (forks.TrueSoftmax, "its gradient differs by"),
        (forks.LearntTemperature, "it learns scale"),
        (forks.Noisy, "it visits other cells"),
    ],
)
def test_a_fork_stays_with_its_own_bits_under_the_tape(watch, capsys, fork, difference):
    batch, seen = rooms(2, 40, 60), watch(tracing=True)
    results, saved = [], []
    for kind in (fork, forks.as_published(fork)):
        torch.manual_seed(1)
        astar = kind(Tmax=0.05)
        results.append(solve(batch, astar))
        saved.append(saved_bytes(astar(batch.cost.clone().requires_grad_(), *batch[1:]).histories))
    assert torch.equal(results[0][0].histories, results[1][0].histories)
    assert torch.equal(results[0][1], results[1][1])
    assert saved[0] > 8 * saved[1]
    ((used, clause),) = seen.reports
    assert used == "compact"
    assert clause.startswith(difference)
    (line,) = capsys.readouterr().err.splitlines()
    assert clause in line
    assert not seen.details


class OnlyOnLargeMaps(forks.Stock):
    def distance(self, across, down):
        return super().distance(across, down).clamp(max=30)


class Endless(forks.Stock):
    def chances(self, scores, frontier):
        while scores.shape[1] < 400:
            scores.exp()
        return super().chances(scores, frontier)


@pytest.mark.parametrize(
    ("fork", "difference"),
    [
        (OnlyOnLargeMaps, "it visits other cells"),
        (Endless, "it does not stop where A* does"),
        (changed(lambda _, out, *maps: out._replace(paths=out.paths - maps[1])), "it finds other paths"),
        (
            changed(lambda _, out, *maps: out._replace(histories=out[0].detach())),
            "its histories have no gradient",
        ),
        (
            changed(lambda _, out, *maps: out._replace(histories=out[0].round())),
            "its gradient is zero (in newer PyTorch, clamp(0, 1) passes none at 0 and 1)",
        ),
        (changed(lambda _, out, *maps: namedtuple("Out", "histories g")(*out)), "it returns something else"),
        (changed(lambda self, out, *maps: setattr(self, "latest", out) or out), "it sets self.latest"),
    ],
)
def test_what_else_keeps_a_class(watch, fork, difference):
    seen, batch = watch(), rooms(1, 40, 60)
    forks.as_published(fork)(Tmax=0.02)(batch.cost.requires_grad_(), *batch[1:])
    assert seen.reports == [("compact", difference)]


def test_a_gradient_by_the_obstacles_is_not_lost(watch):
    fork = changed(lambda _, out, *maps: out._replace(histories=out[0] + maps[3] - maps[3].detach()))
    seen, batch = watch(), rooms(1, 20, 20)
    forks.as_published(fork)()(batch.cost.requires_grad_(), *batch[1:3], batch.passable.requires_grad_())
    assert seen.reports == [("compact", "it has a gradient by obstacles_maps")]


def test_a_class_for_one_size_and_type_is_checked_at_those(watch):
    def insist(_, output, cost, *maps):
        assert (cost.shape[-2:], cost.dtype) == ((40, 60), torch.float32)
        return output.histories

    seen, batch = watch(), rooms(1, 40, 60)
    histories = forks.as_published(changed(insist))(Tmax=0.02)(batch.cost.requires_grad_(), *batch[1:])
    assert seen.reports == [("sparse", "")]
    assert histories.sum() == 72


@pytest.mark.parametrize("is_of_class", [False, True])
def test_settings_are_checked_once_each_and_a_module_that_differed_never_again(
    watch, monkeypatch, is_of_class
):
    class Annealed(forks.Stock):
        def temperature(self, width):
            return self.cooling * width**0.5

    checks, check = [], published.check_search
    monkeypatch.setattr(
        published, "check_search", lambda call: checks.append(call.module.cooling) or check(call)
    )
    seen, astar = watch(), forks.as_published(Annealed)(Tmax=0.1)
    owner = Annealed if is_of_class else astar
    for owner.cooling in (1, 1, 0.9, 0.8):
        solve(rooms(1, 20, 20), astar)
    assert checks == [1, 0.9]
    assert [used for used, _ in seen.reports] == ["sparse", "compact"]


def test_the_check_leaves_no_trace(watch, capsys):
    class Count(TorchDispatchMode):
        operations = 0

        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            self.operations += 1
            return func(*args, **kwargs or {})

    def meddle(self, output, *maps):
        print(random.random(), np.random.rand(), torch.rand(1), torch.rand(1, generator=self.generator))
        self.calls += 1
        self.sizes.append(len(output.histories))
        return output

    def run(kind):
        random.seed(0), np.random.seed(0), torch.manual_seed(0)
        astar, batch = kind(Tmax=0.1), rooms(1, 20, 20)
        astar.register_buffer("calls", torch.zeros(()))
        astar.sizes, astar.generator = [], torch.Generator().manual_seed(0)
        with Count() as count:
            solve(batch, lambda *maps: checkpoint(astar, *maps, use_reentrant=False))
        return capsys.readouterr(), count.operations, astar.calls.item(), astar.sizes, astar.Tmax

    fork = changed(meddle)
    run(fork)
    expected, seen = run(fork), watch(replace=False)
    assert run(forks.as_published(fork)) == expected
    assert [used for used, _ in seen.reports] == ["own"]


def test_the_map_shows_only_steps_that_the_class_took(watch):
    def stray(_, output, cost, *maps):
        return output._replace(histories=output.histories.flip(-1)) if cost.min() == 7 else output

    seen, astar = watch(replace=False, tracing=True), forks.as_published(changed(stray))()
    batch = from_text("S.#.....", "..#..#..", ".....#.G")
    output, _ = solve(batch, astar)
    solve(batch._replace(cost=7 * batch.cost), astar)
    assert seen.reports == [("own", "")]
    assert [(detail.engine, detail.steps) for detail in seen.details] == [("dense", output.histories.sum())]


def test_a_search_that_runs_out_still_has_its_map(watch):
    def run_out(_, output, cost, *maps):
        if len(cost) == 5:
            raise MemoryError
        return output

    seen = watch(replace=False, tracing=True)
    with pytest.raises(MemoryError):
        solve(scattered(5, walls=0), forks.as_published(changed(run_out))())
    assert [detail.maps for detail in seen.details] == [5]


def test_a_search_without_gradients_is_checked_before_it_gives_way(watch):
    seen, batch = watch(), rooms(1, 20, 30)
    with torch.inference_mode():
        output = forks.as_published(forks.Euclidean)().eval()(*(maps.clone() for maps in batch))
        assert torch.equal(output.histories, forks.Euclidean().eval()(*batch).histories)
        forks.as_published(forks.Stock)().eval()(*batch)
    assert seen.reports == [("compact", "it visits other cells")]


def test_a_module_that_leads_back_to_itself_stays(watch):
    seen, astar = watch(), forks.as_published(forks.Stock)(Tmax=0.1)
    astar.owners = [astar]
    assert solve(rooms(1, 20, 20), astar)[0].histories.sum() == 40
    assert [used for used, _ in seen.reports] == ["compact"]


def test_a_class_that_cannot_be_checked_raises_its_own_error(watch):
    class DifferentiableAstar(nn.Module):
        def forward(self, cost_maps, start_maps, goal_maps, obstacles_maps):
            raise KeyError("mine")

    seen = watch()
    with pytest.raises(KeyError, match="mine"):
        solve(rooms(1, 20, 20), DifferentiableAstar())
    assert seen.reports == [("compact", "it could not be checked (KeyError: 'mine')")]
