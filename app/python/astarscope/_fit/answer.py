"""Finds the largest number that fits a card, and words it."""

import sys
from dataclasses import replace

import numpy as np

from astarscope import _profiler
from astarscope._fit.projection import FIRST, Projection
from astarscope._fit.trace import Trace
from astarscope._fit.trial import run_trial
from astarscope._profiler import format_bytes
from astarscope._run_file import Record
from astarscope._script import Script

_LARGEST_CONTEXT = 700 * 2**20
"""Published measurements of CUDA's context run from 130 to 686 MiB."""
_SECONDS_FOR_MAPS = 8
_MOST_LINES = 10
_NEGLIGIBLE_GROWTH = 1e-6
"""Of the card, in a batch."""
_LARGEST_NUMBER = 2**24


def answer_for(script: Script, card: int, margin: int) -> Record:
    has_number = any("{}" in argument for argument in script.command[1:])

    def trial(number: int) -> Trace:
        command = [
            script.command[0],
            *(argument.replace("{}", str(number)) for argument in script.command[1:]),
        ]
        options = " with --sparse" * script.sparse + " with --compact" * script.compact
        print(f"Running three batches of {' '.join(command)}{options}", file=sys.stderr, flush=True)
        return run_trial(
            replace(script, command=command), seconds_for_maps=_SECONDS_FOR_MAPS * (number == FIRST)
        )

    projection = Projection(trial, has_number=has_number)
    largest = _largest_in(projection, card - margin) if has_number else None
    number = FIRST if largest is None else max(largest, 1)
    requests = projection.requests(number)
    reserved = _profiler.peak_reserved(requests, card)
    answer = {
        "largest": largest,
        "fits": bool(largest) if has_number else _profiler.peak_reserved(requests, card - margin) is not None,
        "peak_reserved_bytes": reserved or _profiler.peak_reserved(requests),
        "card_bytes": card,
        "margin_bytes": margin,
        "growth_bytes_per_batch": projection.growth_per_batch(number),
        "holders": _holders(projection, number),
        "search": _search_of(projection),
    }
    if largest and margin < _LARGEST_CONTEXT:
        answer["largest_beside_a_large_context"] = _largest_in(projection, card - _LARGEST_CONTEXT)
    return answer


def describe(answer: Record) -> str:
    card, reserved, margin = (
        format_bytes(answer[f"{key}_bytes"]) for key in ("card", "peak_reserved", "margin")
    )
    if answer["largest"]:
        lines = [f"The largest number that fits in {card} is {answer['largest']:,}. It reserves {reserved}."]
    elif answer["largest"] == 0:
        lines = [f"Not even 1 fits in {card}. It would reserve {reserved}."]
    else:
        lines = [f"It {'fits' if answer['fits'] else 'does not fit'} in {card}. It would reserve {reserved}."]
    if answer["growth_bytes_per_batch"] > _NEGLIGIBLE_GROWTH * answer["card_bytes"]:
        lines.append(
            f"That holds only for the first batches, since each leaves "
            f"{format_bytes(answer['growth_bytes_per_batch'])} behind. `profile` names the line to change."
        )
    if (untouched := answer.get("untouched")) is not None:
        largest = "" if untouched["largest"] is None else f"the largest is {untouched['largest']:,}, and "
        lines.append(
            f"For the script as it is, {largest}the peak is {format_bytes(untouched['peak_reserved_bytes'])}."
        )
    lines.append(f"{margin} is left for CUDA's context and cuDNN's workspaces, which a CPU cannot see.")
    if (careful := answer.get("largest_beside_a_large_context")) not in (None, answer["largest"]):
        lines.append(
            f"The context alone can take {format_bytes(_LARGEST_CONTEXT)}, "
            f"and then the largest is {careful:,}."
        )
    if (search := answer["search"]) and search["used"] != "sparse":
        limit = (
            "" if search["step_limit"] is None else f" Training stops a search at {search['step_limit']:,}."
        )
        lines.append(
            f"This holds for searches of up to {search['steps']:,} steps, "
            f"the longest on the {search['maps']:,} maps that were tried.{limit}"
        )
    lines.append("At the peak  Made by")
    for holder in answer["holders"]:
        place = f"{holder['file'].rpartition('/')[2]}:{holder['line']}  " if holder["file"] else ""
        lines.append(f"{format_bytes(holder['bytes']):>11}  {place}{holder['source']}")
    return "\n".join(lines)


def _largest_in(projection: Projection, capacity: int) -> int:
    def fits(number: int) -> bool:
        return (
            number <= _LARGEST_NUMBER
            and _profiler.peak_reserved(projection.requests(number), capacity) is not None
        )

    good, bad = 0, 1
    while fits(bad):
        good, bad = bad, 2 * bad
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if fits(middle) else (good, middle)
    return good


def _holders(projection: Projection, number: int) -> list[Record]:
    by_line, places = projection.bytes_by_line_at_peak(number), projection.traces[0].places
    return [
        {**places[line], "bytes": int(by_line[line])}
        for line in np.argsort(-by_line)[:_MOST_LINES].tolist()
        if by_line[line] > 0
    ]


def _search_of(projection: Projection) -> Record | None:
    first = projection.traces[0]
    if first.search_used is None:
        return None
    maps = sum(trace.maps for trace in projection.traces)
    return {
        "used": first.search_used,
        "steps": projection.longest_search,
        "step_limit": first.step_limit,
        "maps": maps,
    }
