"""A run file can be attached to a bug report."""

import os
import textwrap

import pytest

from profiling import explain, needs_tracing, profile_here

pytestmark = [pytest.mark.every_pytorch, needs_tracing]

SCRIPT = """
    import os, sys, torch

    kept = {sys.argv[1]: [], os.environ["TOKEN"]: []}
    weight = torch.ones(2**18, requires_grad=True)  # SECRET in a comment
    optimiser = torch.optim.SGD([weight], lr=len(f"SECRET {weight.shape} SECRET") * 0.0)
    for _ in range(8):
        loss, url = weight.exp().sum(), "https://example.org/?token=SECRET"
        loss, note = loss * len('''SECRET
            SECRET''') + weight.exp().sum(), b'SECRET'
        for items in kept.values():
            items.append(weight.detach() + len(f"{url!r:>{len('SECRET')}} SECRET"))
        loss.backward()
        optimiser.step()
    raise ConnectionError("postgres://lab:SECRET" + "-IN-ERROR@db")
"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    home = tmp_path / "alice"
    (home / "project").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("TOKEN", "lowercasesecret")
    path = home / "project/train.py"
    path.write_text(textwrap.dedent(SCRIPT))
    return path


def test_it_has_no_secret_and_no_home(script, run_path):
    assert profile_here("--run", run_path, script, "anothersecret") == 1
    text = run_path.read_text()
    assert "secret" not in text.lower()
    assert "alice" not in text
    assert '"file":"train.py"' in text


def test_only_this_machine_gives_the_paths_and_the_strings_back(script, run_path, monkeypatch):
    profile_here("--run", run_path, script, "anothersecret")
    fix = explain(run_path)["fix"]
    assert (fix["file"], fix["source"]) == (
        str(script),
        script.read_text().splitlines()[fix["line"] - 1].strip(),
    )

    script.write_text("\n" + script.read_text())
    assert explain(run_path)["fix"]["source"] == 'items.append(weight.detach() + len("…"))', (
        "the line has moved"
    )
    monkeypatch.setenv("HOME", os.devnull)
    assert explain(run_path)["fix"]["file"] == "train.py"


def test_a_label_loses_its_home(script, run_path, read_run):
    from astarscope.torch import Recorder

    with Recorder(run_path, "cpu", data=f"{script.parent}/maps"):
        pass
    assert read_run("training")[0]["data"] == "~/project/maps"
