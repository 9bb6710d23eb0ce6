"""The report's plots. Each has a column for each file, on the same axes."""

import html
import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from astarscope._recording import Row

# The window's, from ui/widgets/colours.cpp. Each reads on both backgrounds.
_FILLS = (
    "#56b8a6",
    "#eba9c6",
    "#8ccbee",
    "#e0cc74",
    "#a8a84a",
    "#b49be0",
    "#3c81b9",
    "#b94f89",
    "#458a59",
    "#9d7733",
)
_REST, _FAILURE, _ACCENT, _SECOND = "#b9c0cc", "#e0503f", "#3f83d6", "#d0589a"
_WALL, _HISTORY, _PATH, _START, _GOAL = "#6b7484", "#8ccbee", "#2f7de0", "#009e73", "#e6b800"
_CLEAR = "rgba(0,0,0,0)"
_FLOOR = "rgba(128,136,152,0.1)"
_GRID = "rgba(128,136,152,0.22)"

_SLIDER_STOPS = 100
_HOVER_STOPS = 200

Named = Sequence[tuple[str, Row]]


def memory_by_line(reports: Named) -> go.Figure | None:
    timelines = [report.get("timeline") for _, report in reports]
    if not any(timelines):
        return None
    figure = _columns(reports, shared_x=len({each["axis"] for each in timelines if each}) == 1)
    highest = max(
        max(np.sum([[0] * len(each["positions"]), *(layer["levels"] for layer in each["layers"])], axis=0))
        for each in timelines
        if each
    )
    unit, size = _unit_for(highest)
    colour_of = defaultdict(itertools.cycle(_FILLS).__next__, {"other lines": _REST})
    for column, ((_, report), timeline) in enumerate(zip(reports, timelines, strict=True), 1):
        if timeline is None:
            continue
        # A batch with no loop has one position, which is drawn as a bar.
        is_bar = len(timeline["positions"]) == 1
        x = np.array([0, 1] if is_bar else timeline["positions"])
        shape = "hv" if timeline["axis"] == "Allocator event" else "linear"
        # A straight stretch has no points, and the pointer needs some to read.
        stops = x if shape == "hv" else np.union1d(x, np.linspace(x[0], x[-1], _HOVER_STOPS).round())
        for layer in timeline["layers"]:
            colour = colour_of[layer["name"]]
            levels = np.interp(stops, x, np.resize(layer["levels"], len(x))) / size
            _add(
                figure,
                column,
                layer["name"],
                stops,
                levels,
                unit,
                stackgroup="lines",
                fillcolor=colour,
                line={"width": 0, "color": colour, "shape": shape},
            )
        if timeline["ceiling"] and max(timeline["ceiling"]) <= 4 * highest:
            line = {"dash": "dash", "width": 1.5, "color": _ACCENT, "shape": shape}
            _add(
                figure,
                column,
                timeline["ceiling_name"],
                x,
                np.resize(timeline["ceiling"], len(x)) / size,
                unit,
                line=line,
            )
        if report["limit_bytes"]:
            _add(
                figure,
                column,
                "limit",
                x[[0, -1]],
                [report["limit_bytes"] / size] * 2,
                unit,
                line={"dash": "dot", "color": _FAILURE},
            )
        if ooms := timeline["ooms"]:
            places = (
                [0.5 if is_bar else oom["position"] for oom in ooms],
                [oom["bytes"] / size for oom in ooms],
            )
            _add(
                figure,
                column,
                "out of memory",
                *places,
                unit,
                mode="markers",
                marker={"symbol": "x", "size": 12, "color": _FAILURE},
                cliponaxis=False,
            )
        axis = "The peak" if is_bar else timeline["axis"]
        title = f"{axis} of {timeline['period']}" if timeline["period"] else axis
        figure.update_xaxes(title=title, showticklabels=not is_bar, tickformat=",d", col=column)
    return figure.update_yaxes(title=unit, col=1)


def memory_by_epoch(reports: Named) -> go.Figure | None:
    unit, size = _unit_for(
        max(
            (row["peak_allocated_bytes"] or 0 for _, report in reports for row in report["epochs"]), default=0
        )
    )
    return _by_epoch(
        reports, {"peak_allocated_bytes": "peak", "allocated_bytes": "left at the end"}, unit, size
    )


def loss_by_epoch(reports: Named) -> go.Figure | None:
    return _by_epoch(reports, {"loss": "training loss", "validation_loss": "validation loss"}, "", 1)


def search_map(search: Row) -> go.Figure:
    """The slider moves the top of the colour scale, above which cells are clear."""
    cells, factor, steps = (
        np.reshape(search["cells"], (-1, search["width"])),
        search["factor"],
        max(search["steps"], 1),
    )
    grid = {"x0": (factor - 1) / 2, "y0": (factor - 1) / 2, "dx": factor, "dy": factor, "showscale": False}
    explored = go.Heatmap(
        z=np.where(cells > 0, cells, np.nan).astype(np.float32),
        zmin=0,
        zmax=steps + 1,
        colorscale=[[0, _HISTORY], [1 - 1e-7, _HISTORY], [1, _CLEAR]],
        hoverongaps=False,
        hovertemplate="x %{x}, y %{y}: expanded at step %{z:,}<extra></extra>",
        **grid,
    )
    walls = go.Heatmap(
        z=(cells == 0).astype(np.uint8),
        zmin=0,
        zmax=1,
        colorscale=[[0, _FLOOR], [1, _WALL]],
        hoverinfo="skip",
        **grid,
    )
    path = go.Scatter(
        x=search["path"][::2], y=search["path"][1::2], mode="lines", line={"color": _PATH}, hoverinfo="skip"
    )
    marker = {"size": 12, "color": [_START, _GOAL], "symbol": ["circle", "star"]}
    ends = go.Scatter(
        x=search["ends"][::2],
        y=search["ends"][1::2],
        mode="markers",
        marker=marker,
        text=["start", "goal"],
        hoverinfo="text",
    )
    stops = np.unique(np.linspace(0, steps, _SLIDER_STOPS + 1).astype(int)).tolist()
    slider = {
        "active": len(stops) - 1,
        "currentvalue": {"prefix": "Step "},
        "pad": {"t": 10},
        "ticklen": 0,
        "minorticklen": 0,
        "steps": [
            {
                "label": f"{stop:,}",
                "method": "restyle",
                "args": [{"zmax": [stop + 1, None], "visible": [True, stop == steps]}, [0, 2]],
            }
            for stop in stops
        ],
    }
    figure = _styled(go.Figure([explored, walls, path, ends])).update_layout(
        sliders=[slider], showlegend=False, height=440, hovermode="closest", margin={"l": 10}
    )
    figure.update_xaxes(visible=False, constrain="domain")
    return figure.update_yaxes(visible=False, autorange="reversed", scaleanchor="x", constrain="domain")


def _by_epoch(reports: Named, series: dict[str, str], unit: str, size: int) -> go.Figure | None:
    if all(len(report["epochs"]) < 2 for _, report in reports):
        return None
    figure = _columns(reports, shared_x=True).update_layout(height=300)
    for column, (_, report) in enumerate(reports, 1):
        for (key, name), colour in zip(series.items(), (_ACCENT, _SECOND), strict=True):
            if rows := [row for row in report["epochs"] if row[key] is not None]:
                points = [row["epoch"] for row in rows], [row[key] / size for row in rows]
                _add(
                    figure,
                    column,
                    name,
                    *points,
                    unit,
                    mode="lines+markers",
                    line={"color": colour},
                    marker={"size": 5},
                )
    last = max(row["epoch"] for _, report in reports for row in report["epochs"])
    figure.update_xaxes(title="Epoch", dtick=1 if last <= 10 else None)
    return (
        figure.update_yaxes(title=unit or "Loss", rangemode="tozero" if unit else "normal", col=1)
        if figure.data
        else None
    )


def _columns(reports: Named, *, shared_x: bool) -> go.Figure:
    titles = [_plain(name) for name, _ in reports] if len(reports) > 1 else None
    figure = make_subplots(
        cols=len(reports),
        shared_xaxes="all" if shared_x else False,
        shared_yaxes="all",
        subplot_titles=titles,
        horizontal_spacing=0.03,
    )
    return _styled(figure).update_annotations(font_size=14)


def _styled(figure: go.Figure) -> go.Figure:
    figure.update_xaxes(gridcolor=_GRID, zeroline=False, automargin=True).update_yaxes(
        gridcolor=_GRID, zerolinecolor=_GRID, automargin=True
    )
    return figure.update_layout(
        template="none",
        height=440,
        paper_bgcolor=_CLEAR,
        plot_bgcolor=_CLEAR,
        margin={"l": 50, "r": 14, "t": 34, "b": 10},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "traceorder": "normal"},
        hovermode="x unified",
        hoverdistance=-1,
        hoverlabel={"namelength": -1},
    )


def _add(figure: go.Figure, column: int, name: str, x: Any, y: Any, unit: str, **style: Any) -> None:
    name = _plain(name)
    is_listed = any(trace.name == name for trace in figure.data)
    trace = go.Scatter(
        x=x,
        y=y,
        name=name,
        legendgroup=name,
        showlegend=not is_listed,
        hovertemplate=f"%{{y:,.4~r}} {unit}",
        **{"mode": "lines", **style},
    )
    figure.add_trace(trace, row=1, col=column)


def _plain(text: str) -> str:
    """Plotly reads some tags in what it shows."""
    return html.escape(text, quote=False)


def _unit_for(highest: float) -> tuple[str, int]:
    power = min(max(int(highest).bit_length() - 2, 0) // 10, 4)
    return ("B", "KiB", "MiB", "GiB", "TiB")[power], 1024**power
