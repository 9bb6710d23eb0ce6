"""The rows and the run files of an evaluation."""

import csv
import io
from pathlib import Path

import numpy as np

from astarscope import _engine
from astarscope._run_file import FORMAT, RunFile, encode_floats
from astarscope._whole_file import write_whole
from astarscope.torch._detail import Detail
from astarscope.torch._passes import Search
from astarscope.torch._problem_sets import MapProblems
from astarscope.torch._scores import Answer

_PROBLEM = ("problem", "map", "start_x", "start_y", "goal_x", "goal_y", "planner")
_ANSWER = (
    "steps",
    "coarse_nodes",
    "length",
    "shortest_length",
    "optimal",
    "network_seconds",
    "query_seconds",
)
_ON_PICTURES = ("cost", "least_cost", "chamfer")


def check_rows_file(path: Path) -> None:
    """Rows replace only rows, and so never a problems.csv or a map."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent} for the rows")
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(start := b"problem,map,")) not in (start, b""):
                raise FileExistsError(f"{path} holds something other than rows, and will not be replaced")


def write_rows(path: Path, maps: list[MapProblems], planners: list[tuple[str, list[list[Answer]]]]) -> None:
    has_more = maps[0].targets is not None or maps[0].costs is not None
    columns = _ANSWER + (_ON_PICTURES if has_more else ())
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    text.write(",".join(_PROBLEM + columns) + "\n")
    places = ((number, index) for number, each in enumerate(maps) for index in range(len(each.ends)))
    for problem, (number, index) in enumerate(places):
        each = maps[number]
        for name, answers in planners:
            answer = answers[number][index]
            optimal = None if answer.optimal is None else int(answer.optimal)
            figures = answer._asdict() | {"coarse_nodes": 0, "optimal": optimal}
            described = [problem, _as_text(each.name), *each.ends[index].ravel().tolist(), _as_text(name)]
            table.writerow(described + [figures[column] for column in columns])
    write_whole(path, [text.getvalue().encode(errors="replace")])


def write_run(path: Path, problems: MapProblems, search: Search, index: int, seconds: float) -> None:
    """It has no memory records, since the planner's memory is not the engine's."""
    start, *steps = Detail(search, index).records()
    start["map_name"] = problems.name
    if (picture := problems.picture) is not None:
        start["picture"] = {"width": picture.shape[1], "height": len(picture), "rgb": picture.tobytes().hex()}
    if problems.costs is not None:
        start["terrain"] = encode_floats(problems.costs.astype(np.float32))
    if problems.targets is not None:
        start["demonstration"] = np.flatnonzero(problems.targets[index]).tolist()
    processor, available = _engine.describe_host()
    device = {"device": "cpu", "device_name": processor, "memory": "host memory"}
    run = {"type": "run", **FORMAT, **device, "budget_bytes": available, "available_bytes": available}
    RunFile(path, 0, run, start, *steps, {"type": "end", "outcome": "done", "seconds": seconds}).close()


def _as_text(name: str) -> str:
    """Keeps a spreadsheet from taking it for a formula."""
    return "'" + name if name.lstrip(" ").startswith(tuple("=+-@\t\r")) else name
