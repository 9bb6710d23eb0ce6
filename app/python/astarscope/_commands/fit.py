"""Find the largest batch size, or other number, with which a script fits a card. It needs no GPU."""

import argparse
import json
import sys
from dataclasses import replace

from astarscope import _profiler
from astarscope._script import Script

_PERCENT_OF_MARGIN = 3


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --card SIZE [OPTIONS] (SCRIPT | -m MODULE) [ARGUMENTS, with {} for the number]"
    parser.add_argument("--card", required=True, metavar="SIZE", help="the GPU's memory, like 24GiB")
    parser.add_argument(
        "--margin", metavar="SIZE", help=f"what to leave free (default: {_PERCENT_OF_MARGIN}%% of the card)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    Script.add_options(parser)


def run(options: argparse.Namespace) -> int | None:
    from astarscope._fit.answer import answer_for, describe  # `profile` must not load NumPy.
    from astarscope._fit.trace import CannotTellError

    script, card = Script.of(options), _profiler.parse_bytes(options.card)
    margin = (
        card * _PERCENT_OF_MARGIN // 100 if options.margin is None else _profiler.parse_bytes(options.margin)
    )
    if margin >= card:
        raise ValueError("the margin must be smaller than the card")
    try:
        answer = answer_for(script, card, margin)
        if script.sparse or script.compact:
            answer["untouched"] = answer_for(replace(script, sparse=False, compact=False), card, margin)
    except CannotTellError as error:
        print(f"Cannot tell, because {error}", file=sys.stderr)
        if options.json:
            print(json.dumps({"largest": None, "reason": str(error)}, indent=2))
        return 1
    print(json.dumps(answer, indent=2) if options.json else describe(answer))
    return None
