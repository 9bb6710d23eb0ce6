"""Sets out one page for some recordings. It is for sending on, so it keeps secrets as they do."""

import html
from collections.abc import Sequence
from pathlib import PureWindowsPath

import jinja2
import markupsafe
from plotly.offline import get_plotlyjs

from astarscope import __version__, _profiler
from astarscope._recording import Recording, Row
from astarscope._report import figures
from astarscope._sources import Source


def page_of(recordings: Sequence[Recording]) -> str:
    names = [each.path.name for each in recordings]
    names = [f"{name} ({index})" if names.count(name) > 1 else name for index, name in enumerate(names, 1)]
    reports = [(name, each._report) for name, each in zip(names, recordings, strict=True)]
    plots = {
        "lines": figures.memory_by_line(reports),
        "epochs": figures.memory_by_epoch(reports),
        "losses": figures.loss_by_epoch(reports),
        **{
            f"map{index}": figures.search_map(report["search"])
            for index, (_, report) in enumerate(reports)
            if "search" in report
        },
    }
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("astarscope._report", ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        bytes=_profiler.format_bytes,
        source=_source_of,
        excerpt=_excerpt_of,
        name=lambda path: PureWindowsPath(path).name,
    )
    return templates.get_template("page.html").render(
        version=__version__,
        reports=reports,
        keepers=[each.keepers for each in recordings],
        plots={name: plot.to_json() for name, plot in plots.items() if plot is not None},
        plotly=markupsafe.Markup(get_plotlyjs()),
    )


def inline_page(recordings: Sequence[Recording]) -> str:
    """In a frame of its own, so that neither the notebook's styles nor its scripts meet the page's."""
    page = html.escape(page_of(recordings))
    return f'<iframe srcdoc="{page}" style="width: 100%; height: 900px; border: 0"></iframe>'


def _source_of(place: Row) -> str:
    if place["file"] is None:
        return ""
    return dict(_excerpt_of(place))[place["line"]].strip()


def _excerpt_of(place: Row) -> list[tuple[int, str]]:
    return Source(place["file"]).excerpt(place["line"], place["source"])
