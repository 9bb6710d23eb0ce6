"""`python -m astarscope profile`, run in this process wherever that will do."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import traced_programs
from astarscope.__main__ import main
from astarscope.torch import BatchSplitter, Recorder
from astarscope.torch._tracing import profiler, tracer
from problems import ROOT
from traced_programs import STATE_BYTES

PROGRAMS = traced_programs.__file__


@pytest.fixture
def profile(run_path, monkeypatch):
    def run(*arguments, options=(), program=(PROGRAMS,)):
        monkeypatch.setattr(sys, "argv", [])
        monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
        monkeypatch.setattr(sys, "path", list(sys.path))
        return main(["profile", "--run", str(run_path), "--device", "cpu", *options, *program, *arguments])

    return run


def marked(comment):
    """The number of the line that ends in a comment."""
    lines = Path(PROGRAMS).read_text().splitlines()
    (number,) = (index + 1 for index, line in enumerate(lines) if line.endswith(f"# {comment}"))
    return number


def lines_in(record):
    return {line["line"]: line for line in record["profile"]["lines"]}


def test_an_unrolled_loop_has_its_steps_and_its_line(profile, read_run, explain):
    assert profile("unrolled") is None
    for batch in read_run("batch"):
        assert batch["profile"]["steps"] == 50
        points = lines_in(batch)[marked("Stays.")]["by_step"]
        assert np.interp([1, 20, 49], points[::2], points[1::2]).tolist() == [
            n * STATE_BYTES for n in (1, 20, 49)
        ]
    explained = explain()
    assert (explained["verdict"], explained["memory"], explained["oom"]) == (
        "per_step_growth",
        "host memory",
        None,
    )
    (growing,) = (holder for holder in explained["holders"] if holder["bytes_per_step"])
    assert (growing["file"], growing["line"], growing["bytes_per_step"]) == (
        PROGRAMS,
        marked("Stays."),
        STATE_BYTES,
    )
    assert growing["source"] == "state = scaled.tanh()  # Stays."


@pytest.mark.parametrize(("steps", "widths"), [(40, "16 16 16 16"), (40, "4 8 16 32"), (0, "4 8 16 32")])
def test_an_encoders_layers_are_not_the_loop(profile, read_run, explain, steps, widths):
    profile("encodes", str(steps), *widths.split())
    assert read_run("batch")[0]["profile"]["steps"] == steps
    assert (explain()["verdict"] == "per_step_growth") == (steps > 0)


def test_inductors_buffers_belong_to_the_line_that_calls_it(profile, read_run):
    profile("inducted")
    (batch,) = read_run("batch")
    assert batch["profile"]["steps"] == 40
    assert lines_in(batch)[marked("Compiled.")]["bytes_per_step"] == STATE_BYTES


def test_a_full_log_keeps_the_peak(profile, read_run, monkeypatch):
    monkeypatch.setattr(tracer, "MOST_EVENTS", 100)
    profile("unrolled", "50", "1")
    assert lines_in(read_run("batch")[0])[marked("Stays.")]["bytes"] == 50 * STATE_BYTES


def test_a_budget_runs_out_at_its_true_step_and_line(profile, read_run, explain, capsys):
    # The weight, the first state and 19 more are held when step 20 makes its three temporaries.
    assert profile("unrolled", options=["--budget", str(24 * STATE_BYTES - 1)]) == 1
    assert "OutOfMemoryError" in capsys.readouterr().err
    (oom,) = read_run("oom")
    assert (oom["phase"], oom["step"], oom["cause"]) == ("forward", 20, "budget")
    assert oom["allocated_bytes"] == 23 * STATE_BYTES
    assert oom["profile"]["traceback"][-2]["line"] == marked("Passes.")
    assert "smaller batches" not in oom["remedy"]
    assert read_run("end")[0]["outcome"] == "out_of_memory"
    explained = explain()
    assert (explained["verdict"], explained["oom"]["step"]) == ("per_step_growth", 20)


@pytest.mark.parametrize("step", [1, 2, 97])
def test_a_real_oom_in_an_untraced_batch_has_its_step_and_line(profile, read_run, explain, step):
    assert profile("outgrows", str(step)) == 1
    (oom,) = read_run("oom")
    assert (oom["batch"], oom["phase"], oom["step"], oom["profile"]["lines"]) == (6, "forward", step, [])
    assert oom["profile"]["traceback"][-1]["line"] == marked("Fails.")
    assert "A loop keeps" in oom["remedy"]
    explained = explain()
    assert explained["verdict"] == "per_step_growth"
    assert f"at step {step}, in traced_programs.py:{marked('Fails.')}" in explained["summary"]


def test_an_oom_that_the_program_catches_is_recorded(profile, read_run, explain, capsys):
    assert profile("recovers", options=["--budget", "1MiB"]) is None
    assert capsys.readouterr().out == "caught\n"
    assert read_run("oom")[0]["profile"]["traceback"][-1]["line"] == marked("Too large.")
    assert read_run("end")[0]["outcome"] == "done"
    assert explain()["verdict"] == "high_peak"


@pytest.mark.parametrize(("keep", "comment"), [("losses", "The loss."), ("scores", "The score.")])
def test_a_list_of_losses_is_retention(profile, explain, keep, comment):
    profile("train", "4", keep)
    explained = explain()
    assert explained["verdict"] == "retention"
    assert f"traced_programs.py:{marked(comment)}" in explained["summary"]


@pytest.mark.parametrize(
    ("keep", "verdict"), [("", "flat"), ("losses", "retention"), ("scores", "retention")]
)
def test_costly_tracing_thins_out_and_keeps_its_verdict(
    profile, read_run, explain, monkeypatch, keep, verdict
):
    monkeypatch.setattr(profiler, "_SECONDS_AN_OPERATION", 1e6)
    profile("train", "12", keep)
    assert [epoch["epoch"] for epoch in read_run("epoch") if "profile" in epoch] == [1, 2, 3]
    assert [n for n, batch in enumerate(read_run("batch"), 1) if "profile" in batch] == [1, 2, 3, 4, 7, 8]
    assert explain()["verdict"] == verdict


@pytest.mark.parametrize("epochs", [3, 30])
def test_a_warm_up_is_not_retention(profile, read_run, explain, epochs):
    profile("train", str(epochs))
    places = [(batch["epoch"], batch["batch"]) for batch in read_run("batch")]
    assert places == [(epoch + 1, batch + 1) for epoch in range(epochs) for batch in range(3)]
    assert all("profile" in batch for batch in read_run("batch")[::3])
    assert "profile" not in read_run("batch")[5]
    assert explain()["verdict"] == "flat"


@pytest.mark.parametrize(
    ("workers", "way"), [("2", "plain"), ("0", "autocast"), ("0", "checkpoint"), ("0", "compiled")]
)
def test_results_are_as_without_it(profile, read_run, capsys, workers, way):
    traced_programs.train("2", "", workers, way)
    expected = capsys.readouterr().out
    assert profile("train", "2", "", workers, way) is None
    assert capsys.readouterr().out == expected
    assert read_run("batch")[-1]["loss"] == float(expected.split()[-2])
    assert len(read_run("epoch")) == 2
    line = lines_in(read_run("batch")[3])[marked("The loss.")]
    assert line["bytes"] >= 256 * 64 * 2 or way == "checkpoint"
    assert line["kept_bytes"] == 4


def test_views_and_in_place_operations_take_nothing(profile, read_run):
    profile("views")
    held = {number: line["bytes"] for number, line in lines_in(read_run("batch")[0]).items()}
    assert held == {marked("Whole."): 4000, marked("Grown."): 8000}


def test_sparse_takes_the_place_of_a_class_in_the_script(profile, read_run, explain, capsys):
    profile("search")
    losses, order = capsys.readouterr().out, read_run("steps")[0]["order"]
    assert read_run("batch")[0]["profile"]["steps"] == len(order) == 34
    assert explain()["verdict"] == "per_step_growth"

    profile("search", options=["--sparse"])
    assert capsys.readouterr().out == losses
    assert read_run("steps")[0]["order"] == order
    assert not any(holder["bytes_per_step"] for holder in explain()["holders"])
    assert "__init_subclass__" not in vars(torch.nn.Module)


@pytest.mark.parametrize("program", [[PROGRAMS], ["-m", "traced_programs"]])
@pytest.mark.parametrize("code", [0, 7])
def test_arguments_and_exit_code_pass_through(profile, read_run, capsys, program, code):
    assert profile("leaves", str(code), "--run", "-m", "--sparse", program=program) == code
    assert capsys.readouterr().out == f"__main__ {code} --run -m --sparse\n"
    assert (read_run("end")[0]["outcome"] == "done") == (code == 0)


def test_a_failure_has_the_programs_own_traceback(profile, read_run, capsys):
    assert profile("fails") == 1
    assert capsys.readouterr().err.splitlines()[1].startswith(f'  File "{PROGRAMS}"')
    assert read_run("end")[0]["message"] == "KeyError: '<b>mine</b>'"


@pytest.mark.parametrize(
    ("options", "program", "cause"),
    [
        ([], [], "name the script"),
        ([], ["absent.py"], "no script 'absent.py'"),
        ([], ["-m", "absent"], "no module named 'absent'"),
        (["--budget", "much"], [PROGRAMS], "'much' is not a memory size"),
        (["--run", "train.py"], [PROGRAMS], "must end in .jsonl"),
        (["--device", "meta"], [PROGRAMS], "not of 'meta'"),
    ],
)
def test_bad_usage_leaves_the_earlier_run(profile, run_path, capsys, options, program, cause):
    run_path.write_text("earlier")
    with pytest.raises(SystemExit, match="2"):
        profile(options=options, program=program)
    assert cause in capsys.readouterr().err
    assert run_path.read_text() == "earlier"


def test_a_missing_source_only_leaves_the_text_out(run_path, read_run):
    with Recorder(run_path, "cpu", trace=True) as recorder:
        exec(compile("torch.ones(100)", '<gone> "é".py', "exec"))
        recorder.step()
    (line,) = read_run("batch")[0]["profile"]["lines"]
    assert (line["file"], line["source"], line["bytes"]) == ('<gone> "é".py', "", 400)


@pytest.mark.filterwarnings("ignore:Out of memory")
def test_a_splitter_gets_under_a_recorders_budget(run_path, read_run):
    model, inputs = torch.nn.Linear(1, 1000), torch.ones(256, 1)
    with Recorder(run_path, "cpu", budget="1MiB") as recorder:
        recorder.step(BatchSplitter(model).backward(lambda part: model(part).tanh().mean(), inputs))
    assert [oom["split_into"] for oom in read_run("oom")] == [128, 64]
    assert 0 < read_run("batch")[0]["peak_allocated_bytes"] <= 2**20
    assert torch.ones(2**20).all(), "the budget ends with the block"


def test_the_windows_example_was_recorded_from_its_script(read_run):
    source = (ROOT / "app/python/examples/unrolled_search.py").read_text().splitlines()
    for name in ("before", "after"):
        for batch in read_run("batch", ROOT / f"resources/profiles/{name}.jsonl"):
            for line in batch.get("profile", {"lines": []})["lines"]:
                assert (line["file"], line["source"]) == (
                    "unrolled_search.py",
                    source[line["line"] - 1].strip(),
                )


def test_a_process_group_outlives_its_model_until_the_next_begins(profile, capsys, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    assert profile("regroups") is None
    assert capsys.readouterr().out.splitlines() == ["[True]", "[False, True]"]


def test_two_ranks_write_a_file_each(run_path, read_run):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(probe.getsockname()[1]), "WORLD_SIZE": "2"}
    command = [
        sys.executable,
        "-m",
        "astarscope",
        "profile",
        "--run",
        run_path,
        "--device",
        "cpu",
        PROGRAMS,
        "ranks",
    ]
    environment = {**os.environ, **group, "GLOO_SOCKET_IFNAME": "lo"}
    ranks = [subprocess.Popen(command, env={**environment, "RANK": rank}) for rank in "01"]
    try:
        assert [rank.wait(timeout=600) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
    for rank in (0, 1):
        last = read_run("batch", run_path.with_stem(f"run.rank{rank}"))[1]
        assert lines_in(last)[marked("A rank's share.")]["bytes"] // 32_000 == 1 + rank
