"""Weighs what a graph has saved, with the compact tape or without."""

import gc

import torch

from astarscope.torch._compact_tape import _Saved, _storage_of
from astarscope.torch._delta_chain import DeltaChain


def collect_garbage():
    """Autograd keeps the graph of a backward pass that failed until the next one begins."""
    torch.zeros((), requires_grad=True).backward()
    gc.collect()


def saved_bytes(output):
    """The bytes of the distinct storages. Under the tape, those of every graph that is alive."""
    collect_garbage()
    tensors = []
    for each in gc.get_objects():
        if type(each) is DeltaChain:
            tensors += each._words, each._log
        elif type(each) is _Saved and torch.is_tensor(each.content):
            tensors.append(each.content)
    storages = map(_storage_of, tensors or _saved_by_nodes(output))
    return sum({storage.data_ptr(): storage.nbytes() for storage in storages}.values())


def _saved_by_nodes(output):
    seen, waiting = set(), [output.grad_fn]
    while waiting:
        node = waiting.pop()
        if node is not None and node not in seen:
            seen.add(node)
            waiting += (earlier for earlier, _ in node.next_functions)
            saved = (getattr(node, name) for name in dir(node) if name.startswith("_saved_"))
            yield from filter(torch.is_tensor, saved)
