"""Predicts a script's memory on a card from a few small runs of it on the CPU.

Each `trial` runs the script under astarscope.torch._probe, and gives a `trace` of what a card would be asked
for. A `projection` extends those to any size, and the `answer` replays them through the allocator.
"""
