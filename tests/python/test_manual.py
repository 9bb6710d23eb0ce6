"""Runs every command and Python example of the README and the task pages, and follows every link."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import astarscope
from astarscope.torch import evaluate, load_encoder
from problems import ROOT

TASK_PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ALL_PAGES = [
    *TASK_PAGES,
    ROOT / "CHANGELOG.md",
    ROOT / "maps/README.md",
    *sorted(ROOT.glob("docs/reference/*.md")),
]


def name_of(page):
    return str(page.relative_to(ROOT))


def check_flat_memory(names):
    assert names["paths"][..., 0, 399].all()
    assert names["costs"].grad.any()


def check_python(names):
    assert names["result"].status == "found"
    assert names["gradient"].any()
    for layer in (names["network"], names["model"]):
        assert layer.weight.grad.isfinite().all()
        assert layer.weight.grad.any()
    assert [epoch["epoch"] for epoch in astarscope.load("run.jsonl").epochs] == [1, 2, 3]


def check_profiling(names):
    assert names["run"].verdict == "retention"
    assert names["run"].fix["source"] == 'history["error"].append(error)'


def check_models(names):
    assert names["costs"].grad.any()


CHECKS_OF_RESULTS = {
    "pytorch-models.md": check_models,
    "flat-memory.md": check_flat_memory,
    "python.md": check_python,
    "profiling.md": check_profiling,
}


@pytest.mark.parametrize("page", TASK_PAGES, ids=name_of)
def test_its_examples_run(page, program, tmp_path, monkeypatch):
    """`console` blocks are those that install, open the window or need the reader's own files."""
    for folder in ("maps", "resources", "app/python/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{program.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    text, names = page.read_text(), {"__name__": "example"}
    assert not re.search(r"\n\n {4}\S", re.sub(r"```.*?```", "", text, flags=re.DOTALL)), (
        "code must be fenced to be run"
    )

    for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(compile(code, name_of(page), "exec"), names)
            continue
        ended = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
        assert ended.returncode == 0, code + ended.stderr
        if "It ran out." in code:
            assert "out of memory" in (ended.stdout + ended.stderr).lower()
    if check := CHECKS_OF_RESULTS.get(page.name):
        check(names)


def test_the_bundled_terrain_model_finds_cheap_paths_in_pytorch(program, tmp_path):
    problems = tmp_path / "problems.npz"
    subprocess.run([program, "eval", ROOT / "maps/terrain", "--problems", problems], check=True)
    encoder = load_encoder(ROOT / "resources/terrain.safetensors")
    assert evaluate(encoder.encode, problems, g_ratio=1)["cost_ratio"] < 1.02


@pytest.mark.parametrize("page", ALL_PAGES, ids=name_of)
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                file
            )
