"""CARD_BYTES NUMBERS SCRIPT ARGUMENTS: prints the peak reserved for each number, or 0 if it runs out."""

import gc
import os
import runpy
import sys

import torch

card, numbers, *command = sys.argv[1:]
torch.cuda.set_per_process_memory_fraction(min(int(card) / torch.cuda.mem_get_info()[1], 1.0))
if "mock" in os.environ.get("LD_PRELOAD", ""):
    torch.backends.cudnn.enabled = False  # It needs a real card.
for number in numbers.split(","):
    sys.argv = [argument.replace("{}", number) for argument in command]
    try:
        runpy.run_path(command[0], run_name="__main__")
        print("\npeak", torch.cuda.max_memory_reserved())
    except torch.cuda.OutOfMemoryError:
        print("\npeak", 0)
    gc.collect()
    torch._C._cuda_clearCublasWorkspaces()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
