"""The HTML report, in a real browser and in a notebook."""

import re
import shutil
import subprocess

import nbclient
import nbformat
import pandas
import pytest
from playwright.sync_api import sync_playwright

import astarscope
from astarscope.__main__ import main
from problems import ROOT
from profiling import profile_here

MARKUP = "<img src=x onerror=alert(1)><b>"
BEFORE, AFTER = (ROOT / f"resources/profiles/{name}.jsonl" for name in ("before", "after"))

LEAK = """import torch
weight, kept, token = torch.ones(2**18, requires_grad=True), [], "SECRET"
optimiser, b = torch.optim.SGD([weight], lr=0), 0
for _ in range(8):
    weight.sum().backward()
    optimiser.step()
    kept.append(weight.detach() + (0 <b> 1))  # SECRET
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_report(browser, tmp_path):
    """Fails the test on any request, error or dialog."""
    page, path, trouble = browser.new_page(), tmp_path / "report.html", []
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "data:", "blob:")) or trouble.append(request.url),
    )
    page.on("console", lambda message: message.type != "error" or trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.dismiss()))

    def open_it(*files):
        if files:
            main(["report", *map(str, files), "-o", str(path)])
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-drawn]")
        return page

    yield open_it
    page.close()
    assert trouble == []


def drag(page, selector, start, end):
    page.locator(selector).first.scroll_into_view_if_needed()
    box = page.locator(selector).first.bounding_box()
    page.mouse.move(box["x"] + start * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + end * box["width"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()


def test_two_files_share_their_axes_and_zoom_together(open_report):
    page = open_report(BEFORE, AFTER)
    assert page.locator("h1").all_inner_texts() == ["Grows each step", "Flat"]
    ranges = "() => ['xaxis', 'xaxis2', 'yaxis', 'yaxis2'].map((axis) => lines.layout[axis].range)"
    whole = page.evaluate(ranges)
    drag(page, "#lines .nsewdrag", 0.2, 0.5)
    x, other_x, y, other_y = page.evaluate(ranges)
    assert (x, y) == (other_x, other_y)
    assert x[1] - x[0] < (whole[0][1] - whole[0][0]) / 2
    page.evaluate("() => Plotly.relayout(lines, {'xaxis.autorange': true})")
    page.locator("#lines .nsewdrag").first.hover()
    page.wait_for_function(
        "() => lines.querySelector('.hoverlayer').textContent.includes('unrolled_search.py')"
    )
    with page.expect_download() as saved:
        page.locator("#lines .modebar-btn").first.click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_the_slider_uncovers_the_search(open_report):
    page = open_report(BEFORE)
    picture = "() => [map0.data[0].zmax, map0.querySelector('.hm image').href.baseVal]"
    last, whole = page.evaluate(picture)
    drag(page, "#map0 .slider-rail-touch-rect", 0.9, 0.3)
    step, part = page.evaluate(picture)
    assert (step == pytest.approx(0.3 * last, rel=0.2), part != whole) == (True, True)


def test_users_text_stays_text_and_their_secrets_stay_home(open_report, tmp_path):
    script = tmp_path / f"{MARKUP}.py"
    script.write_text(LEAK)
    profile_here("--quiet", "--report", tmp_path / "report.html", script)
    page = open_report()
    assert page.locator(".chosen").inner_text().endswith("kept.append(weight.detach() + (0 <b> 1))")
    assert f"{MARKUP}.py:7" in page.locator("#lines .legendtext").all_text_contents()
    assert page.locator("section img, section b").count() == 0
    text = (tmp_path / "report.html").read_text()
    assert ("SECRET" in text, str(tmp_path) in text) == (False, False)


def test_a_search_of_the_programs_has_its_limit_its_oom_and_its_map(open_report, program, tmp_path):
    shutil.copy(ROOT / "maps/rooms.png", tmp_path / f"{MARKUP}.png")
    search = [
        program,
        "search",
        f"{MARKUP}.png",
        "--backward",
        "--engine",
        "dense",
        "--budget",
        "32MiB",
        "--run",
        "a.jsonl",
    ]
    subprocess.run(search, cwd=tmp_path, capture_output=True)
    page = open_report(tmp_path / "a.jsonl")
    assert {"saved steps", "limit", "out of memory"} <= set(
        page.locator("#lines .legendtext").all_text_contents()
    )
    assert f"Explored cells of {MARKUP}.png" in page.locator("h2").all_inner_texts()


@pytest.mark.skipif(not (ROOT / "../shared/snapshots").exists(), reason="../shared/snapshots is absent")
def test_thinning_keeps_a_real_snapshots_peak():
    timeline = astarscope.load(ROOT / "../shared/snapshots/training-step.pickle")._report["timeline"]
    assert len(timeline["positions"]) < 2500
    assert (
        max(map(sum, zip(*(layer["levels"] for layer in timeline["layers"]), strict=True))) == 7_013_335_044
    )


def test_a_page_replaces_only_a_page(tmp_path, capsys):
    page, command = tmp_path / "notes.html", ["report", str(AFTER), "-o", str(tmp_path / "notes.html")]
    page.write_text("<p>Mine</p>")
    with pytest.raises(SystemExit):
        main(command)
    assert ("not a report" in capsys.readouterr().err, page.read_text()) == (True, "<p>Mine</p>")
    main([*command, "--force"])
    assert main(command) is None


def test_a_loaded_run_has_tables():
    run = astarscope.load(BEFORE)
    assert run.verdict == "per_step_growth"
    assert pandas.DataFrame(run.holders).bytes_per_step.max() == 9600
    assert pandas.DataFrame(run.epochs).epoch.tolist() == [1, 2, 3]


def test_a_notebook_shows_a_cell_a_recorder_and_a_loaded_run(tmp_path):
    cells = [
        "import astarscope",
        f"%%astarscope --run cell.jsonl\n{LEAK}",
        "from astarscope.torch import Recorder\n"
        "with Recorder('a.jsonl', 'cpu') as recorder:\n    recorder.step(1)\nrecorder",
        "astarscope.load('cell.jsonl')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.execute(notebook, cwd=tmp_path)
    pages = [cell.outputs[-1].data["text/html"] for cell in notebook.cells[1:]]
    assert all(page.startswith("<iframe") for page in pages)
    assert re.search(r"Change &amp;lt;cell \d+&amp;gt;:8", pages[0])
    assert "kept.append(weight.detach()" in pages[0]
    assert "Retention" in pages[2]
