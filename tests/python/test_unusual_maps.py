import copy
import pickle

import numpy as np
import pytest
import torch

import astarscope
from astarscope.torch import DifferentiableAstar
from problems import from_text, scattered


@pytest.mark.parametrize("name", ["bool", "uint16", "uint32", "uint64", "float8_e4m3fn", "float8_e5m2"])
def test_maps_of_any_type_give_the_same_search(name: str) -> None:
    if not hasattr(torch, name):
        pytest.skip("this PyTorch lacks the type")
    maps = [torch.ones_like(scattered().cost), *scattered()[1:]]
    converted = [part.to(getattr(torch, name)) for part in maps]
    assert torch.equal(DifferentiableAstar()(*converted).histories, DifferentiableAstar()(*maps).histories)


def test_a_type_without_numbers_is_named() -> None:
    cost, start, goal, passable = scattered()
    with pytest.raises(TypeError, match=r"obstacles_maps is of type torch\.bits8"):
        DifferentiableAstar()(cost, start, goal, passable.byte().view(torch.bits8))


def test_nan_is_neither_free_nor_a_wall() -> None:
    cost, start, goal, passable = scattered()
    passable[1, 0, 2, 3] = torch.nan
    with pytest.raises(ValueError, match=r"obstacles_maps\[1\] is NaN at x=3, y=2"):
        DifferentiableAstar()(cost, start, goal, passable)
    with pytest.raises(ValueError, match=r"passable is NaN at \[0, 1\]"):
        astarscope.search([[1, np.nan, 1]], (0, 0), (2, 0))
    with pytest.raises(TypeError, match="passable has masked cells"):
        astarscope.search(np.ma.masked_equal([[1, 2, 1]], 2), (0, 0), (2, 0))


def test_a_result_pickles_and_copies() -> None:
    result = astarscope.search(np.ones((5, 7)), (0, 0), (6, 3), g_ratio=0.7, moves="octile", max_steps=30)
    upstream = np.arange(35).reshape(5, 7)
    assert result.gradient(upstream).any()
    for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result), copy.copy(result)):
        assert np.array_equal(twin.order, result.order)
        assert np.array_equal(twin.gradient(upstream), result.gradient(upstream))


def test_infinity_is_never_free():
    assert astarscope.search([[1, np.inf, 1]], (0, 0), (2, 0)).status == "no_path"
    batch = from_text("S.G")
    batch.passable[..., 1] = torch.inf
    assert DifferentiableAstar()(*batch).paths.sum() == 0
