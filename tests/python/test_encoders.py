"""Trades models with the program, whose costs and scores must come out the same here."""

import csv
import json
import shutil
import subprocess

import numpy as np
import pytest
import torch

from astarscope.torch import (
    MapProblems,
    ProblemSet,
    evaluate,
    guide_heuristic,
    load_encoder,
    load_problems,
    new_encoder,
    save_encoder,
)
from problems import ROOT, one_hot

pytestmark = pytest.mark.every_pytorch

MAP = ROOT / "maps/maze-32x32.png"
TERRAIN = ROOT / "maps/terrain"


@pytest.fixture
def command(program, tmp_path):
    """Runs the program in the test's folder, and gives what it prints."""
    return lambda *words: subprocess.check_output([program.resolve(), *words], cwd=tmp_path, text=True)


def shaken(encoder):
    """With no scale at 1 and no shift at 0, so that leaving one out shows."""
    random = torch.Generator().manual_seed(1)
    for tensor in encoder.state_dict().values():
        if tensor.is_floating_point():
            tensor += 0.2 * (torch.rand(tensor.shape, generator=random) - 0.5)
    return encoder.eval()


def costs_in_both(command, tmp_path, model, shown):
    """The program's costs for an array of walls or of colours, and those of the loaded module."""
    np.save(tmp_path / "shown.npy", shown)
    command("search", "shown.npy", "--model", model, "--start", "1,2", "--goal", "4,3", "--out", "out.npz")
    theirs = torch.from_numpy(np.load(tmp_path / "out.npz")["cost"])
    maps = torch.from_numpy(shown).float()
    maps = maps[None, None] if shown.ndim == 2 else maps.permute(2, 0, 1)[None] / 255
    ends = (one_hot([end], *theirs.shape) for end in ((1, 2), (4, 3)))
    with torch.no_grad():
        return theirs, load_encoder(model).encode(maps, *ends)[0, 0]


def walls(height=19, width=21):
    passable = (np.random.default_rng(0).random((height, width)) > 0.1).astype(np.uint8)
    passable[2:4, 1:5] = 1
    return passable


@pytest.mark.parametrize(
    ("kind", "shows", "options"),
    [
        ("cnn", "m+", {"widths": (4, 6)}),
        ("cnn", "rgb", {"widths": (4,), "tile": 2}),
        ("cnn-down", "rgb+", {"tile": 4, "const": 10}),
        ("cnn-down", "m+", {"tile": 2}),
        ("unet", "m", {"widths": (4, 8, 12)}),
        ("unet", "rgb+", {"widths": (4, 8), "tile": 3, "exact": True}),
        ("vgg-unet", "m+", {"widths": (4, 6, 8, 8, 10)}),
        ("vgg-unet", "rgb", {"widths": (4, 4, 4, 4, 4), "const": 2}),
        ("tiles", "rgb", {"tile": 3, "const": 10, "exact": True}),
        ("tiles", "m", {"tile": 2}),
    ],
)
def test_the_program_gives_the_costs_of_a_saved_module(command, tmp_path, kind, shows, options):
    torch.manual_seed(0)
    encoder = shaken(new_encoder(kind, shows, **options))
    save_encoder(encoder, tmp_path / "model.safetensors")
    assert load_encoder(tmp_path / "model.safetensors").architecture == encoder.architecture

    tile = options.get("tile", 1)
    colours = np.random.default_rng(0).integers(256, size=(19 * tile, 21 * tile, 3), dtype=np.uint8)
    shown = colours if tile > 1 or "rgb" in shows else walls()
    theirs, ours = costs_in_both(command, tmp_path, tmp_path / "model.safetensors", shown)
    assert theirs.std() > 1e-3
    assert (theirs - ours).abs().max() < 1e-4


@pytest.mark.parametrize(
    "model",
    ["resources/unet.safetensors"]
    + [f"tests/data/release-0.1/{name}.safetensors" for name in ("cnn/best", "cnn/last", "unet/last")],
)
def test_files_that_state_no_architecture_load(command, tmp_path, model):
    theirs, ours = costs_in_both(command, tmp_path, ROOT / model, walls())
    assert (theirs - ours).abs().max() < 1e-4


def test_a_guide_gives_the_programs_heuristic(command, tmp_path, read_run):
    torch.manual_seed(0)
    save_encoder(shaken(new_encoder("guide", moves="octile")), tmp_path / "guide.safetensors")
    np.save(tmp_path / "walls.npy", walls())
    options = "--moves", "octile", "--start", "20,18", "--goal", "1,2", "--run", "run.jsonl"
    command("search", "walls.npy", "--model", "guide.safetensors", *options)
    maps = torch.from_numpy(walls()).float()[None, None]
    edges, ramps = load_encoder(tmp_path / "guide.safetensors")(maps)
    assert edges.std() > 0.01 < ramps.std()
    (search,) = read_run("search")
    estimates = guide_heuristic(edges, ramps, one_hot([(1, 2)], 19, 21), maps, "octile").flatten()
    ours = search["guide_weight"] * estimates
    # The program's coarse search ends at the start, so only the cells along the way have their last values.
    on_the_way = [cell for steps in read_run("steps") for cell in steps["order"]]
    assert len(on_the_way) > 15
    assert (torch.tensor(search["heuristic"]) - ours)[on_the_way].abs().max() < 1e-4


def test_a_model_comes_back_unchanged(tmp_path):
    state = torch.get_rng_state()
    encoder = load_encoder(ROOT / "resources/terrain.safetensors")
    assert torch.equal(torch.get_rng_state(), state)
    assert not encoder.training
    assert encoder.g_ratio == 1
    assert all(parameter.requires_grad for parameter in encoder.parameters())

    save_encoder(torch.nn.DataParallel(encoder), tmp_path / "again.safetensors")
    again = load_encoder(tmp_path / "again.safetensors")
    assert again.architecture == encoder.architecture
    torch.testing.assert_close(again.state_dict(), encoder.state_dict(), rtol=0, atol=0)


def test_a_module_with_the_published_names_is_saved(tmp_path):
    published = torch.nn.Module()
    published.model = new_encoder("cnn-down", "rgb+", tile=8).model
    save_encoder(published, tmp_path / "model.safetensors")
    architecture = load_encoder(tmp_path / "model.safetensors").architecture
    assert (architecture.kind, architecture.input, architecture.tile) == ("cnn-down", "rgb+", 8)


def test_what_cannot_be_traded_is_explained(tmp_path):
    path = tmp_path / "model.safetensors"
    encoder = new_encoder("tiles", "rgb", tile=2)
    with pytest.raises(ValueError, match=r"input of this tiles model is rgb"):
        encoder(torch.ones(1, 2, 4, 4))
    with pytest.raises(ValueError, match="a picture of 6x4 does not fit a grid of 2x2"):
        encoder.encode(torch.ones(1, 3, 4, 6), *torch.ones(2, 1, 1, 2, 2))
    with pytest.raises(ValueError, match="any other network can be scored"):
        save_encoder(torch.nn.Linear(2, 2), path)

    save_encoder(encoder, path)
    whole = path.read_bytes()
    encoder.head.bias.data.fill_(torch.nan)
    with pytest.raises(ValueError, match=r"head\.bias holds a value that is NaN"):
        save_encoder(encoder, path)
    assert path.read_bytes() == whole

    for content, cause in (
        (whole[:-4], "cut off"),
        (whole[:40], "cut off"),
        (whole.replace(b"tiles", b"lines"), "newer AstarScope"),
        (whole.replace(b"=32,32", b"=32,33"), r"needs \(33, 32, 1, 1\)"),
        (b"PK\3\4" + whole, "load_state_dict"),
    ):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=cause):
            load_encoder(path)


def rows_in(path, planner):
    rows = [row for row in csv.DictReader(path.read_text().splitlines()) if row["planner"] == planner]
    return [
        {
            key: text if key == "map" or not text else round(float(text), 6)
            for key, text in row.items()
            if key != "planner" and not key.endswith("seconds")
        }
        for row in rows
    ]


@pytest.mark.parametrize("data", ["maps", "one map", "pictures", "pictures without costs"])
def test_a_callable_is_scored_as_eval_scores(command, tmp_path, data):
    is_on_maps = "map" in data
    model = ROOT / "resources" / ("unet.safetensors" if is_on_maps else "terrain.safetensors")
    command(
        "generate", "rooms" if is_on_maps else "terrain", "--size", "40x24", "--count", "4", "--out", "data"
    )
    if data == "pictures without costs":
        table = tmp_path / "data/problems.csv"
        table.write_text(table.read_text().replace("cost_map", "note"))
    options = ["--moves", "octile"] if data == "one map" else ["--split", "all"]
    files = "--rows", "theirs.csv", "--problems", "problems.npz"
    theirs = json.loads(command("eval", "data", "--model", model, *options, *files, "--json"))

    encoder = load_encoder(model)
    ours = evaluate(
        encoder.encode,
        tmp_path / "problems.npz",
        rows=tmp_path / "ours.csv",
        runs=tmp_path / "runs",
        most_runs=2,
    )
    assert ("opt" in ours) == ("opt" in theirs) == (data != "pictures without costs")
    for key, value in ours.items():
        if not key.endswith(("_low", "_high", "seconds", "time_ratio")):
            assert value == pytest.approx(theirs[key]), key
    assert ours["steps_ratio_low"] == pytest.approx(theirs["steps_ratio_low"])
    for mine, its in (("yours", model.stem), ("A*", "A*")):
        assert rows_in(tmp_path / "ours.csv", mine) == rows_in(tmp_path / "theirs.csv", its) != []

    runs = sorted((tmp_path / "runs").iterdir())
    assert len(runs) == 2
    command("export", *runs, "--plot", "map", "-o", "maps.png")


def test_a_heuristic_is_scored_on_problems_of_your_own(tmp_path):
    problems = ProblemSet([MapProblems("=open", np.ones((9, 9)), np.array([[[0, 0], [8, 5]]]))], "four")
    blind = evaluate(lambda maps, *_: 0 * maps, problems, gives="heuristic", rows=tmp_path / "rows.csv")
    assert (blind["opt"], blind["length"]) == (100, 13)
    assert blind["steps_ratio"] > 1
    assert rows_in(tmp_path / "rows.csv", "yours")[0]["map"] == "'=open"


def test_what_cannot_be_scored_is_explained(tmp_path):
    line = MapProblems("line", np.array([[1, 1, 0, 1]]), np.array([[[0, 0], [1, 0]]]))
    for planner, problems, cause in (
        (lambda maps, *_: maps[0], line, r"must give a tensor of shape \(1, 1, 1, 4\)"),
        (lambda maps, *_: -maps, line, "cost"),
        (None, line._replace(ends=np.array([[[0, 0], [3, 0]]])), "line has no path"),
        (None, line._replace(ends=np.array([[[0, 0], [0, 1]]])), "off its grid of 4x1"),
        (None, line._replace(picture=np.zeros((2, 7, 3), np.uint8)), "the picture of line"),
    ):
        with pytest.raises(ValueError, match=cause):
            evaluate(planner, ProblemSet([problems]))
    with pytest.raises(ValueError, match="--problems"):
        load_problems(MAP)
    table = shutil.copy(TERRAIN / "problems.csv", tmp_path)
    with pytest.raises(FileExistsError, match="will not be replaced"):
        evaluate(None, ProblemSet([line]), rows=table)
    evaluate(lambda maps, *_: maps, ProblemSet([line]), rows=table, force=True)


def test_scoring_leaves_a_network_as_it_was():
    encoder = new_encoder("cnn", widths=[4])
    encoder.model[1].eval()  # A frozen layer in a network that is being trained.
    before = {name: tensor.clone() for name, tensor in encoder.state_dict().items()}
    modes = [module.training for module in encoder.modules()]
    problems = ProblemSet(
        [MapProblems("open", np.ones((9, 9)), np.array([[[0, 0], [8, 5]], [[4, 4], [0, 8]]]))]
    )

    def failing(*arguments):
        encoder.encode(*arguments)
        assert not any(module.training for module in encoder.modules())
        raise KeyError

    for planner in (encoder.encode, lambda *arguments: encoder.encode(*arguments)):
        evaluate(planner, problems)
    with pytest.raises(KeyError):
        evaluate(failing, problems)
    assert [module.training for module in encoder.modules()] == modes
    assert all(torch.equal(tensor, before[name]) for name, tensor in encoder.state_dict().items())


def test_a_model_keeps_its_rules_and_replaces_only_a_model(command, tmp_path):
    command("generate", "blocks", "--size", "12x12", "--count", "5", "--out", "maps")
    command("train", "maps", "--epochs", "1", "--moves", "four", "--g-ratio", "0.3", "--out", "run")
    encoder = load_encoder(tmp_path / "run/best.safetensors")
    assert encoder.g_ratio == 0.3
    for _ in range(2):
        save_encoder(encoder, tmp_path / "copy")
    assert json.loads(command("eval", "maps", "--model", "copy", "--json"))["moves"] == "four"

    with pytest.raises(FileExistsError, match="force=True"):
        save_encoder(encoder, tmp_path / "run/last.safetensors")
    save_encoder(encoder, tmp_path / "run/last.safetensors", force=True)
