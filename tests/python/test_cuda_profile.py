"""The profiler and the recorder under CUDA PyTorch: on a card, or else on ../shared's mock of the driver."""

import pytest

import cuda_scripts
from cuda_scripts import MIB
from profiling import CUDA_GPUS, cuda_python, explain

pytestmark = [
    pytest.mark.every_pytorch,
    pytest.mark.skipif(not CUDA_GPUS, reason="there is no GPU, and no mock of one"),
]
needs_two = pytest.mark.skipif(CUDA_GPUS < 2, reason="there is only one GPU")

PROGRAMS = cuda_scripts.__file__


@pytest.fixture
def profile(run_path):
    def run(*arguments, options=(), status=0):
        ended = cuda_python("-m", "astarscope", "profile", "--run", run_path, *options, PROGRAMS, *arguments)
        assert ended.returncode == status, ended.stderr
        return ended.stdout.split()

    return run


def test_the_script_is_the_one_to_start_and_configure_cuda(profile, run_path):
    assert profile("configures") == ["False", "0", "77"]
    assert explain(run_path)["device"] == "cuda:0"


def test_a_script_on_the_cpu_of_a_gpu_machine_is_traced_there(profile, run_path):
    assert profile("stays_on_the_cpu") == ["False"]
    explained = explain(run_path)
    assert (explained["device"], explained["peak_allocated_bytes"] > 8 * MIB) == ("cpu", True)
    profile("stays_on_the_cpu", options=["--budget", "8MiB"], status=1)


def test_a_leak_on_the_last_gpu_is_found_and_budgeted(profile, run_path):
    device = f"cuda:{CUDA_GPUS - 1}"
    profile("train", device, "40", "keeps", options=["--budget", "64MiB"], status=1)
    explained = explain(run_path)
    assert (explained["device"], explained["verdict"], explained["oom"]["cause"]) == (
        device,
        "retention",
        "budget",
    )
    assert explained["fix"]["source"].endswith("# Keeps.")


@needs_two
def test_every_device_is_traced(profile, run_path):
    profile("split")
    peaks = {each["device"]: each["peak_allocated_bytes"] for each in explain(run_path)["devices"]}
    assert min(peaks["cuda:0"], peaks["cuda:1"]) >= 8 * MIB


def test_neither_side_disturbs_the_others_peaks(profile, read_run):
    assert profile("peaks") == ["40"]
    assert [batch["peak_allocated_bytes"] // MIB for batch in read_run("batch")] == [200, 40, 10]


def test_the_recorder_waits_for_cuda_and_leaves_its_peak(run_path, read_run):
    assert cuda_python(PROGRAMS, "recorded", run_path).stdout.split() == ["False", "40"]
    assert [batch["peak_allocated_bytes"] // MIB for batch in read_run("batch")] == [40, 10]
    assert read_run("run")[0]["budget_bytes"] > 0


def test_fragmentation_is_told_in_a_traced_run_and_in_a_snapshot(profile, run_path, tmp_path):
    profile("fragments", tmp_path / "oom.pickle", status=1)
    for path in (run_path, tmp_path / "oom.pickle"):
        explained = explain(path)
        assert explained["verdict"] == "fragmentation"
        assert explained["least_expandable_capacity_bytes"] <= 300 * MIB < explained["least_capacity_bytes"]


def test_a_snapshots_peaks_and_their_replay_are_pytorchs(tmp_path):
    allocated, reserved = map(int, cuda_python(PROGRAMS, "varied", tmp_path / "varied.pickle").stdout.split())
    explained = explain(tmp_path / "varied.pickle")
    assert explained["peak_allocated_bytes"] == allocated
    assert explained["peak_reserved_bytes"] == explained["replayed_peak_reserved_bytes"] == reserved


def test_a_convolution_without_an_engine_is_an_oom_only_after_a_refusal():
    assert cuda_python(PROGRAMS, "finds_no_engine").stdout.split() == ["False", "True"]
