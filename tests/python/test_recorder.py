import copy
import resource
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.multiprocessing.reductions import StorageWeakRef

import astarscope
from astarscope.torch import BatchSplitter, DifferentiableAstar, Recorder
from astarscope.torch._oom import OutOfMemoryError
from problems import Planner, scattered, solve

pytestmark = [pytest.mark.every_pytorch, pytest.mark.filterwarnings("ignore:Out of memory")]

MIB = 2**20
FULL = "CUDA out of memory. Tried to allocate 2 GiB."


def types_of(records):
    return " ".join(record["type"] for record in records)


def train(recorder, planner, epochs=2):
    splitter, losses = BatchSplitter(planner), []
    for epoch in range(epochs):
        for seed in range(3):
            losses.append(splitter.backward(planner, *scattered(8, seed=seed)[1:]))
            recorder.step(losses[-1])
        recorder.end_epoch(validation_loss=torch.tensor(0.5), hmean=10 * epoch)
    return losses


def test_records_each_step_and_epoch(run_path, read_run):
    with Recorder(run_path, "cpu", epochs=2, batches=3) as recorder:
        losses = train(recorder, Planner())
        assert types_of(read_run()).endswith("epoch"), "a follower sees each record at once"

    epoch = "batch batch batch detail search steps search_end backward gradient detail_end epoch"
    assert types_of(read_run()) == f"run training {epoch} {epoch} end"
    assert read_run("run")[0]["memory"] == "host memory"
    assert [(step["epoch"], step["batch"]) for step in read_run("batch")][2:4] == [(1, 3), (2, 1)]
    assert [step["loss"] for step in read_run("batch")] == losses
    last = read_run("epoch")[-1]
    assert (last["loss"], last["validation_loss"], last["hmean"]) == (sum(losses[3:]) / 3, 0.5, 10)
    assert "opt" not in last
    assert read_run("end")[0]["outcome"] == "done"


def test_keeps_the_longest_trained_search_whole(run_path, read_run):
    batches = [scattered(4, seed=seed) for seed in range(3)]
    with Recorder(run_path, "cpu") as recorder:
        solutions = []
        for batch in batches:
            solutions.append(solve(batch._replace(cost=batch.cost / 3)))
            recorder.step()
        DifferentiableAstar(g_ratio=1)(*scattered(4, 40, 40))  # Longer, but only for comparison.

    steps = torch.stack([output.histories.sum(dim=(1, 2, 3)) for output, _ in solutions])
    batch, index = divmod(int(steps.argmax()), 4)
    (detail,), (search,), (trace,), (gradient,) = map(read_run, ("detail", "search", "steps", "gradient"))
    assert (detail["batch"], detail["maps"], search["map_name"]) == (
        batch + 1,
        4,
        f"map {index} of the batch",
    )

    passable = np.repeat(search["map"]["runs"][::2], search["map"]["runs"][1::2]).reshape(12, 16)
    cost = np.float32(search["cost"]).reshape(12, 16)
    assert np.array_equal(passable, batches[batch].passable[index, 0])
    assert np.array_equal(cost, batches[batch].cost[index, 0] / 3)
    assert trace["order"] == astarscope.search(passable, search["start"], search["goal"], cost).order.tolist()
    assert np.array_equal(np.float32(gradient["by_cost"]), solutions[batch][1][index].flatten())


def test_process_memory_shows_a_peak_and_a_rising_floor(run_path, read_run):
    kept = []
    with Recorder(run_path, "cpu") as recorder:
        spike = torch.ones(200 * MIB, dtype=torch.uint8)
        time.sleep(0.1)  # An earlier test may have peaked higher, and then this one is only sampled.
        del spike
        recorder.step()
        recorder.step()
        recorder.end_epoch()
        kept.append(torch.ones(64 * MIB, dtype=torch.uint8))
        recorder.end_epoch()

    (spike, quiet), (first, second) = read_run("batch"), read_run("epoch")
    assert spike["peak_allocated_bytes"] - quiet["peak_allocated_bytes"] == pytest.approx(200 * MIB, rel=0.1)
    assert first["peak_allocated_bytes"] == spike["peak_allocated_bytes"] > second["peak_allocated_bytes"]
    assert second["allocated_bytes"] - first["allocated_bytes"] == pytest.approx(64 * MIB, rel=0.1)


def test_the_programs_own_peak_is_left_alone(run_path):
    torch.ones(100 * MIB, dtype=torch.uint8)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with Recorder(run_path, "cpu") as recorder:
        recorder.step()
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >= before


@pytest.mark.skipif(torch.__version__ >= "2.1", reason="this PyTorch can be traced")
def test_tracing_says_which_pytorch_it_needs(run_path):
    with pytest.raises(RuntimeError, match=r"needs PyTorch 2\.1"), Recorder(run_path, "cpu", trace=True):
        pass
    assert not run_path.exists()


def test_an_oom_comes_with_the_search_in_flight(run_path, read_run):
    def run_out_after_the_search():
        with Recorder(run_path, "cpu") as recorder:
            train(recorder, Planner(), epochs=1)
            Planner()(*scattered(5)[1:])
            raise OutOfMemoryError(FULL)

    with pytest.raises(OutOfMemoryError):
        run_out_after_the_search()
    assert types_of(read_run()).endswith("epoch detail search steps search_end oom detail_end end")
    (oom,) = read_run("oom")
    assert (oom["epoch"], oom["batch"], oom["message"]) == (2, 1, FULL)
    assert (oom["phase"], oom["step"]) == ("forward", len(read_run("steps")[-1]["order"]))
    assert read_run("detail")[-1] == {"type": "detail", "epoch": 2, "batch": 1, "reason": "oom", "maps": 5}
    assert read_run("end")[0]["outcome"] == "out_of_memory"


def test_each_split_is_an_event_that_the_program_reads(run_path, read_run, limit_scratch, export_epochs):
    limit_scratch(8_000)
    with Recorder(run_path, "cpu", data='=my "maps"\udcff') as recorder:
        train(recorder, Planner())
        recorder.step(float("nan"))
        recorder.out_of_memory(MemoryError())

    assert [oom.get("split_into") for oom in read_run("oom")] == [4, 2, None]
    assert [detail["maps"] for detail in read_run("detail") if detail["reason"] == "oom"] == [8, 4]
    rows = export_epochs(run_path)
    assert [(row["splits"], row["hmean"]) for row in rows] == [("2", "0"), ("0", "10"), ("0", "")]
    assert [int(row["allocated_bytes"]) for row in rows] == [e["allocated_bytes"] for e in read_run("epoch")]
    assert (rows[2]["loss"], rows[2]["memory"], rows[2]["data"]) == ("", "host memory", '\'=my "maps"?')


def test_extreme_costs_and_gradients_stay_readable(run_path, read_run, export_epochs):
    batch = scattered(1)
    batch.cost[batch.passable == 0] = torch.finfo(torch.float32).max
    with Recorder(run_path, "cpu") as recorder:
        solve(batch, upstream=torch.full_like(batch.cost, torch.inf))
        recorder.step(torch.inf)
    assert read_run("gradient") == []
    assert len(export_epochs(run_path)) == 1


@pytest.mark.parametrize(
    ("error", "ending"),
    [(KeyboardInterrupt(), ["cancelled", None]), (KeyError("lr"), ["failed", "KeyError"])],
)
def test_other_errors_end_the_file_and_pass_on(run_path, read_run, error, ending):
    with pytest.raises(type(error)), Recorder(run_path, "cpu"):
        raise error
    assert [read_run("end")[0].get(key) for key in ("outcome", "message")] == ending


def test_holds_nothing_of_the_callers_and_leaves_the_model_free_to_copy(run_path):
    with Recorder(run_path, "cpu") as recorder:
        batch = scattered()
        loss = DifferentiableAstar()(batch.cost.requires_grad_(), *batch[1:]).histories.sum()
        recorder.step(loss)
        storages = [
            StorageWeakRef(getattr(tensor, "untyped_storage", tensor.storage)()) for tensor in (loss, *batch)
        ]
        del loss, batch
        assert all(storage.expired() for storage in storages)

        planner, maps = Planner(), scattered()[1:]
        assert planner(*maps) == copy.deepcopy(planner)(*maps)


def test_a_full_disk_does_not_stop_the_training():
    with (
        pytest.warns(UserWarning, match="No space left") as warnings,
        Recorder(Path("/dev/full"), "cpu") as recorder,
    ):
        assert len(train(recorder, Planner())) == 6
    assert len(warnings) == 1


def test_misuse_names_its_cause(run_path):
    with pytest.raises(RuntimeError, match="only inside its `with` block"):
        Recorder(run_path, "cpu").step()
    with pytest.raises(ValueError, match="not of 'meta'"):
        Recorder(run_path, "meta")
    with pytest.raises(IsADirectoryError), Recorder(run_path.parent, "cpu"):
        pass
