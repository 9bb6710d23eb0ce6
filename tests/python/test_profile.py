"""`python -m astarscope profile`, run in this process wherever that will do."""

import importlib
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import traced_programs
from astarscope.torch import BatchSplitter, Recorder
from problems import ROOT
from profiling import needs_tracing, profile_apart, profile_here, python
from traced_programs import STATE_BYTES

pytestmark = [pytest.mark.every_pytorch, needs_tracing]

PROGRAMS = traced_programs.__file__
TRACING = "astarscope.torch._tracing"


@pytest.fixture
def profile(run_path):
    def run(*arguments, options=(), program=(PROGRAMS,)):
        return profile_here("--run", run_path, "--device", "cpu", *options, *program, *arguments)

    return run


@pytest.fixture
def costly_tracing(monkeypatch):
    monkeypatch.setattr(f"{TRACING}.schedule._SECONDS_AN_OPERATION", 1e6)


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


@pytest.mark.skipif(torch.__version__ < "2.3", reason="this Inductor has no allocator of its own")
def test_inductors_buffers_belong_to_the_line_that_calls_it(profile, read_run):
    profile("inducted")
    (batch,) = read_run("batch")
    assert batch["profile"]["steps"] == 40
    assert lines_in(batch)[marked("Compiled.")]["bytes_per_step"] == STATE_BYTES


def test_a_full_log_keeps_the_peak(profile, read_run, monkeypatch):
    monkeypatch.setattr(f"{TRACING}.ledger.MOST_EVENTS", 100)
    profile("unrolled", "50", "1")
    assert lines_in(read_run("batch")[0])[marked("Stays.")]["bytes"] == 50 * STATE_BYTES


def test_a_budget_runs_out_at_its_true_step_and_line(profile, read_run, explain, capsys):
    # A segment of 2 MiB holds 128 states. The weight, the first state, 124 more and the last step's `scaled`
    # leave room for only one of step 125's temporaries.
    assert profile("unrolled", "200", options=["--budget", "3MiB"]) == 1
    assert "OutOfMemoryError" in capsys.readouterr().err
    (oom,) = read_run("oom")
    assert (oom["phase"], oom["step"], oom["cause"]) == ("forward", 125, "budget")
    assert oom["allocated_bytes"] == 128 * STATE_BYTES
    assert oom["profile"]["traceback"][-1]["line"] == marked("Halves.")
    assert read_run("end")[0]["outcome"] == "out_of_memory"
    explained = explain()
    assert (explained["verdict"], explained["oom"]["step"]) == ("per_step_growth", 125)
    assert explained["least_capacity_bytes"] == 4 * 2**20


@pytest.mark.usefixtures("costly_tracing")
@pytest.mark.parametrize("step", [1, 2, 97])
def test_a_real_oom_in_an_untraced_batch_has_its_step_and_line(profile, read_run, explain, step):
    assert profile("outgrows", str(step)) == 1
    (oom,) = read_run("oom")
    assert (oom["batch"], oom["phase"], oom["step"], oom["profile"]["lines"]) == (6, "forward", step, [])
    assert oom["profile"]["traceback"][-1]["line"] == marked("Fails.")
    explained = explain()
    assert explained["verdict"] == "per_step_growth"
    assert f"at step {step}, in traced_programs.py:{marked('Fails.')}" in explained["summary"]


def test_an_oom_that_the_program_catches_is_recorded(profile, read_run, explain, capsys):
    assert profile("recovers", options=["--budget", "2MiB"]) is None
    assert capsys.readouterr().out == "caught\n"
    assert read_run("oom")[0]["profile"]["traceback"][-1]["line"] == marked("Too large.")
    assert read_run("end")[0]["outcome"] == "done"
    assert explain()["verdict"] == "high_peak"


@pytest.mark.parametrize(("keep", "comment"), [("losses", "Keeps a loss."), ("scores", "Keeps a score.")])
def test_a_list_of_losses_is_retention(profile, explain, keep, comment):
    profile("train", "4", keep)
    explained = explain()
    assert explained["verdict"] == "retention"
    assert f"traced_programs.py:{marked(comment)}" in explained["summary"]


@pytest.mark.parametrize(
    ("keep", "verdict"), [("", "flat"), ("losses", "retention"), ("scores", "retention")]
)
@pytest.mark.usefixtures("costly_tracing")
def test_costly_tracing_thins_out_and_keeps_its_verdict(profile, read_run, explain, keep, verdict):
    profile("train", "12", keep)
    assert [epoch["epoch"] for epoch in read_run("epoch") if "profile" in epoch] == [1, 2, 3]
    assert [n for n, batch in enumerate(read_run("batch"), 1) if "profile" in batch] == [1, 2, 3, 4, 7, 8]
    assert explain()["verdict"] == verdict


@pytest.mark.parametrize("epochs", [3, 30])
def test_a_warm_up_is_not_retention(profile, read_run, explain, epochs):
    profile("train", str(epochs))
    places = [(batch["epoch"], batch["batch"]) for batch in read_run("batch")]
    assert places == [(epoch + 1, batch + 1) for epoch in range(epochs) for batch in range(3)]
    assert explain()["verdict"] == "flat"


@pytest.mark.parametrize(
    ("workers", "way"), [("2", "plain"), ("0", "autocast"), ("0", "checkpoint"), ("0", "compiled")]
)
def test_results_are_as_without_it(profile, read_run, capsys, workers, way):
    if way == "compiled" and torch.__version__ < "2.9":
        pytest.skip("this PyTorch compiles differently under any dispatch mode")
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
    held = {number: line["bytes"] for number, line in lines_in(read_run("batch")[0]).items() if number}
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


def test_a_failure_has_the_programs_own_traceback(profile, explain, capsys):
    assert profile("fails") == 1
    assert capsys.readouterr().err.splitlines()[1].startswith(f'  File "{PROGRAMS}"')
    explained = explain()
    assert (explained["verdict"], explained["fix"]["line"]) == ("crashed", marked("Crashes."))
    assert "KeyError" in explained["summary"]


@pytest.mark.parametrize(
    ("options", "program", "cause"),
    [
        ([], [], "name the script"),
        ([], ["absent.py"], "no script 'absent.py'"),
        ([], ["-m", "absent"], "no module named 'absent'"),
        (["--budget", "much"], [PROGRAMS], "'much' is not a memory size"),
        (["--run", "train.py"], [PROGRAMS], "must end in .jsonl"),
        ([], [PROGRAMS], "is not a run file"),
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
    (line,) = (line for line in read_run("batch")[0]["profile"]["lines"] if line["file"])
    assert (line["file"], line["source"], line["bytes"]) == ('<gone> "é".py', "", 400)


@pytest.mark.filterwarnings("ignore:Out of memory")
def test_a_splitter_gets_under_a_recorders_budget(run_path, read_run):
    model, inputs = torch.nn.Linear(1, 1000), torch.ones(512, 1)
    with Recorder(run_path, "cpu", budget="2MiB") as recorder:
        recorder.step(BatchSplitter(model).backward(lambda part: model(part).tanh().mean(), inputs))
    # Whether a half is enough depends on the temporaries of this PyTorch's backward pass.
    assert [oom["split_into"] for oom in read_run("oom")] in ([256], [256, 128])
    assert 0 < read_run("batch")[0]["peak_allocated_bytes"] <= 2**21
    assert torch.ones(2**20).all(), "the budget ends with the block"


def test_the_windows_example_was_recorded_from_its_script(read_run):
    source = (ROOT / "app/python/examples/unrolled_search.py").read_text().splitlines()
    for name in ("before", "after"):
        for batch in read_run("batch", ROOT / f"resources/profiles/{name}.jsonl"):
            for line in (each for each in batch.get("profile", {"lines": []})["lines"] if each["file"]):
                assert (line["file"], line["source"]) == (
                    "unrolled_search.py",
                    source[line["line"] - 1].strip(),
                )


def test_memory_is_split_by_role(profile, explain):
    profile("roles")
    roles, weights = explain()["roles"], 4 * 512 * 512
    assert (roles["parameters"], roles["gradients"], roles["inputs"]) == (weights, weights, 4 * 4096 * 512)
    assert roles["optimiser_state"] == weights
    assert roles["saved_for_backward"] // (4 * 4096 * 512) == 1


def test_a_librarys_tensors_belong_to_the_line_that_calls_it(run_path, explain):
    library = {"torch": torch}
    exec(compile("def make():\n return torch.ones(100)", "/env/site-packages/other/a.py", "exec"), library)
    with Recorder(run_path, "cpu", trace=True) as recorder:
        library["make"]()
        recorder.step()
    assert 'library["make"]()' in [holder["source"] for holder in explain()["holders"]]


def test_what_a_library_makes_on_import_is_part_of_the_process(run_path, explain, tmp_path, monkeypatch):
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/zoo.py").write_text("import torch\nMODEL = torch.nn.Linear(2048, 2048)")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    with Recorder(run_path, "cpu", trace=True) as recorder:
        importlib.import_module("zoo")
        recorder.step()
    assert explain()["peak_allocated_bytes"] < 4 * 2048 * 2048


@pytest.mark.parametrize("is_checkpointed", [False, True])
def test_a_loop_is_told_to_checkpoint_only_if_it_does_not(profile, explain, is_checkpointed):
    profile("segments", "yes" * is_checkpointed)
    explained = explain()
    assert explained["verdict"] == "per_step_growth"
    assert ("checkpoint" in explained["fix"]["advice"]) != is_checkpointed


def test_holes_that_no_request_fits_are_fragmentation(profile, explain):
    assert profile("fragments", options=["--budget", "200MiB"]) == 1
    explained = explain()
    assert explained["verdict"] == "fragmentation"
    assert explained["least_expandable_capacity_bytes"] <= 200 * 2**20 < explained["least_capacity_bytes"]


@pytest.mark.skipif(not hasattr(torch.amp, "GradScaler"), reason="this PyTorch scales only on a GPU")
def test_a_scaled_loss_is_recorded_as_it_was(profile, read_run, capsys):
    profile("scales")
    assert [batch["loss"] for batch in read_run("batch")] == list(map(float, capsys.readouterr().out.split()))


def test_it_ends_with_the_diagnosis_and_needs_no_run_file(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    ended = profile_apart("--budget", "3MiB", PROGRAMS, "unrolled", "200", env=environment)
    answer = ended.stderr.partition("AstarScope's diagnosis\n")[2].splitlines()
    assert (ended.returncode, ended.stdout) == (1, "")
    assert answer[1] == f"Change traced_programs.py:{marked('Stays.')}  state = scaled.tanh()  # Stays."
    assert len(answer) <= 10
    assert not list(tmp_path.glob("astarscope*"))


@pytest.mark.parametrize("options", [[], ["--json"], ["--at", "end"]])
def test_explain_is_the_programs_and_needs_no_pytorch(profile, program, run_path, options):
    profile("unrolled")
    without = "import sys; sys.modules['torch'] = sys.modules['numpy'] = None; import runpy; "
    ours = python(
        "-c", without + "runpy.run_module('astarscope', run_name='__main__')", "explain", run_path, *options
    )
    assert ours.stdout == subprocess.check_output([program, "explain", run_path, *options], text=True)


@pytest.mark.parametrize(
    "name",
    [
        "_current_graph_task_id",
        "_is_fwd_grad_enabled",
        "_has_storage",
        "_dispatch_has_kernel",
    ],
)
@pytest.mark.filterwarnings("ignore:AstarScope cannot trace")
def test_a_private_function_that_is_missing_does_not_crash_the_script(profile, monkeypatch, capsys, name):
    torch.optim.SGD([torch.ones(1)], lr=1)  # PyTorch's own late imports want them.
    monkeypatch.delattr(torch._C, name)
    assert profile("prints_a_loss") is None
    assert capsys.readouterr().out == "4.0\n"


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
