"""Draws every kind of figure for every workload, up to a bound."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import matplotlib.style
from matplotlib.figure import Figure

from ...system.workers import results_of
from ...verdicts.judging import Verdicts
from .all_layouts import all_layouts
from .application_kernels import application_kernels
from .byte_map import byte_map
from .choice_bars import choice_bars
from .fields import fields_used, found_groups
from .heat_map import heat_map
from .matrix import matrix
from .moves import conversions, route_costs, transfers
from .overview import overview
from .paybacks import break_even
from .program_parts import kernel_times, record_effects
from .sheet import STYLE, render
from .sweeps import layouts_along_axes, routes_along_axes, size_sweep

MATRIX, OVERVIEW, ALL_LAYOUTS, APPLICATION = "matrix", "overview", "layouts", "application"
# One of each for a whole result, and then one of each kind for every workload.
SUMMARIES = {MATRIX: matrix, OVERVIEW: overview, ALL_LAYOUTS: all_layouts}
KINDS = {
    "choices": choice_bars,
    "found": found_groups,
    "uses": fields_used,
    "records": record_effects,
    "kernels": kernel_times,
    "heatmap": heat_map,
    "sizes": size_sweep,
    "axes": layouts_along_axes,
    "routes": routes_along_axes,
    "transfers": transfers,
    "conversions": conversions,
    "break-even": break_even,
    "route-costs": route_costs,
    "bytes": byte_map,
}
MOST_FIGURES = 64


@dataclass(frozen=True)
class Plot:
    workload: str
    kind: str
    stem: str
    title: str
    png: bytes
    svg: bytes


def _file_names(names: list[str]) -> list[str]:
    """Safe in a path and a link, and distinct even where the file system ignores case."""
    slugs = [re.sub(r"[^a-z0-9_]+", "_", name.lower()).strip("_")[:48] or "w" for name in names]
    return [slug if slugs.count(slug) == 1 else f"{slug}.{i}" for i, slug in enumerate(slugs, 1)]


def _candidates(verdicts: Verdicts) -> Iterator[tuple[str, str, str, Callable[[], Figure | None]]]:
    """The workload, kind and name of each figure, and what draws it.

    Kind by kind, so that every workload has its choices before the bound is reached.
    """
    for kind, summarise in SUMMARIES.items():
        yield "", kind, kind, partial(summarise, verdicts)
    names = [advice.application.name for advice in verdicts.applications]
    for name, slug, advice in zip(names, _file_names(names), verdicts.applications, strict=True):
        picture = partial(application_kernels, verdicts, advice)
        yield name, APPLICATION, f"{slug}-{APPLICATION}", picture
    slugs = _file_names([workload.name for workload in verdicts.workloads])
    for kind, draw in KINDS.items():
        for slug, workload in zip(slugs, verdicts.workloads, strict=True):
            yield workload.name, kind, f"{slug}-{kind}", partial(draw, verdicts, workload)


def _plot(workload: str, kind: str, stem: str, draw: Callable[[], Figure | None]) -> Plot | None:
    figure = draw()
    return Plot(workload, kind, stem, str(figure.get_label()), *render(figure)) if figure else None


def draw_plots(verdicts: Verdicts, prefix: str, only: Container[str] | None = None) -> list[Plot]:
    jobs = [
        partial(_plot, workload, kind, prefix + name, draw)
        for workload, kind, name, draw in _candidates(verdicts)
        if only is None or name in only
    ]
    # "default" sets the user's matplotlibrc aside. Most jobs find nothing to draw.
    with matplotlib.style.context(["default", STYLE]), results_of(jobs, len(KINDS) // 2) as plots:
        return list(islice(filter(None, plots), MOST_FIGURES))
