import subprocess

import numpy as np
import pytest

from astarscope import search
from astarscope.datasets import make_dataset, save_dataset

MOVES = [(-1, 0), (0, 1), (0, -1), (1, 0), (-1, 1), (-1, -1), (1, 1), (1, -1)]


def random_maps(count):
    return np.random.default_rng(0).random((count, 9, 14)) > 0.3


def test_the_policies_lead_to_the_goal_along_shortest_paths():
    train = make_dataset(random_maps(6)).train
    for passable, (goal,), policy, (distances,) in zip(*train, strict=True):
        end = np.argwhere(goal)[0]
        for start in np.argwhere(passable):
            shortest = search(passable, start[::-1], end[::-1], g_ratio=1)
            if shortest.status == "no_path":
                assert distances[tuple(start)] == distances.min() < -passable.size
                continue
            cell = start
            for _ in range(-int(distances[tuple(start)])):
                cell = cell + MOVES[policy[:, 0, cell[0], cell[1]].argmax()]
                assert passable[tuple(cell)]
            assert (cell == end).all()
            assert -distances[tuple(start)] == shortest.path_cost


def test_the_program_makes_the_same_set_and_each_may_replace_the_others(program, tmp_path):
    np.save(tmp_path / "maps.npy", random_maps(30))
    command = [program, "dataset", tmp_path / "maps.npy", "-o", tmp_path / "set.npz"]
    subprocess.run(command, check=True)
    theirs = dict(np.load(tmp_path / "set.npz"))
    save_dataset(make_dataset(random_maps(30)[::-1]), tmp_path / "set.npz")
    ours = dict(np.load(tmp_path / "set.npz"))
    assert ours.keys() == theirs.keys() == {f"arr_{index}" for index in range(12)}
    for name in ours:
        np.testing.assert_array_equal(ours[name], theirs[name], strict=True)
    subprocess.run(command, check=True)


def test_goals_and_splits_may_be_given():
    data = make_dataset(
        np.ones((3, 2, 4)), goals=[[3, 0], [0, 1], [1, 1]], splits=["validation", "train", "train"]
    )
    assert [len(split.maps) for split in data] == [2, 1, 0]
    assert data.validation.goals[0, 0, 0, 3] == 1


def test_bad_input_is_explained_and_no_other_file_is_lost(tmp_path):
    for maps, options, cause in (
        (np.ones((4, 4)), {}, r"\(N, H, W\)"),
        (np.zeros((3, 4, 4)), {}, "map 0"),
        (np.ones((3, 4, 4)), {}, "three different maps"),
        (random_maps(3), {"goals": [99, 0]}, "goal"),
        (random_maps(3), {"splits": ["train", "val", "test"]}, "splits must name"),
    ):
        with pytest.raises(ValueError, match=cause):
            make_dataset(maps, **options)

    np.savez(path := tmp_path / "theirs.npz", np.ones(3))
    with pytest.raises(FileExistsError, match="force=True"):
        save_dataset(make_dataset(random_maps(3)), path)
    assert len(np.load(path).files) == 1
    save_dataset(make_dataset(random_maps(3)), path, force=True)
    assert len(np.load(path).files) == 12
