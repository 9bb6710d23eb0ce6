"""The module, the splitter and the tape under CUDA PyTorch's own allocator and threads."""

from pathlib import Path

import pytest

from profiling import CUDA_GPUS, cuda_python

pytestmark = [
    pytest.mark.every_pytorch,
    pytest.mark.skipif(not CUDA_GPUS, reason="there is no GPU, and no mock of one"),
]


@pytest.mark.parametrize(
    "name",
    [
        "work_on_the_cpu",
        "fall_back_to_the_cpu",
        "split_when_the_allocator_refuses",
        "split_when_it_refuses_autograds_thread",
        "split_only_when_cudnn_lacked_memory",
        "compact_on_a_side_stream",
        "check_a_search_without_touching_the_gpu",
    ],
)
def test_under_cuda(name):
    ended = cuda_python(Path(__file__).with_name("cuda_programs.py"), name, needs_values=True)
    assert ended.returncode == 0, ended.stderr
