import csv
import json
import os
import subprocess
from pathlib import Path

import pytest
import torch

import profiling
from astarscope.torch._oom import OutOfMemoryError
from problems import FULL, ROOT


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    """The same code runs on the CPU too, so that a mistake in it does not wait for a GPU to show."""
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    return request.param


@pytest.fixture
def run_path(tmp_path):
    return tmp_path / "run.jsonl"


@pytest.fixture
def read_run(run_path):
    """Gives a run file's records of one type, or all of them."""

    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    def read(kind=None, path=run_path):
        records = [json.loads(line, parse_constant=refuse) for line in path.read_bytes().splitlines()]
        return [record for record in records if kind in (None, record["type"])]

    return read


@pytest.fixture
def program():
    path = Path(os.environ.get("ASTARSCOPE_PROGRAM", ROOT / "build/astarscope"))
    if not path.exists():
        pytest.skip("there is no build/astarscope to read the file; run ./dev build")
    return path


@pytest.fixture
def explain(run_path):
    return lambda: profiling.explain(run_path)


@pytest.fixture(autouse=True, scope="session")
def _own_home(tmp_path_factory):
    """A traced run leaves links to its sources there."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def export_epochs(program, tmp_path):
    """Has the program read a run file, and gives the rows that it exports."""

    def export(path):
        table = tmp_path / "epochs.csv"
        subprocess.run([program, "export", path, "--plot", "epochs", "-o", table], check=True)
        return list(csv.DictReader(table.read_text().splitlines()))

    return export


@pytest.fixture
def limit_scratch(monkeypatch):
    """Makes PyTorch refuse the engine's buffers above a size, as a full GPU would."""
    empty = torch.empty

    def limit(most_bytes):
        def limited(*shape, **options):
            if options.get("dtype") == torch.uint8 and shape[0] > most_bytes:
                raise OutOfMemoryError(f"{FULL} Tried to allocate {shape[0]} bytes.")
            return empty(*shape, **options)

        monkeypatch.setattr(torch, "empty", limited)

    return limit
