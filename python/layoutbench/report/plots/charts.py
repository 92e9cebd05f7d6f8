"""Draws panels: lines where x is a number, bars where it is a name."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...results.records import Result
from ..words import units
from .palette import layout_style, other_style
from .panels import Panel, Points
from .sheet import new_sheet, spread

MOST_PANELS, MOST_TICKS = 8, 12
# Labels with more characters than this, all together, are slanted.
LEVEL_CHARACTERS = 55
REFERENCE_COLOUR, L2_COLOUR, WHISKER_COLOUR = "#444444", "#f0e9c8", "#222222"

Styles = dict[str, tuple[str, str]]


def _tick_label(panel: Panel, x: int) -> str:
    if not panel.x_is_size:
        return str(x)
    if x.bit_count() == 1:
        return f"2^{x.bit_length() - 1}"
    return units.count(x).replace(" ", "")


def _draw_lines(axes: Axes, panel: Panel, styles: Styles) -> None:
    # Logarithms on a linear axis: a log scale would bring minor ticks and mathtext labels.
    at = {x: math.log2(int(x)) for x in panel.xs}
    first, last = at[panel.xs[0]], at[panel.xs[-1]]

    def values(points: Points) -> list[float]:
        return [points[x].value if x in points else math.nan for x in at]

    for name, points in reversed(panel.predictions.items()):
        axes.plot(list(at.values()), values(points), color=styles[name][0], linewidth=1.2)
    for index, (name, points) in reversed(list(enumerate(panel.series.items()))):
        colour, marker = styles[name]
        # Hollow and of growing size, so that series that tie do not hide each other.
        size = 4 + 0.7 * min(index, 8)
        width = 0 if panel.predictions else 1.2
        (line,) = axes.plot(list(at.values()), values(points), linewidth=width)
        line.set(color=colour, marker=marker, markersize=size, markerfacecolor="none")
        lows, highs = [p.low for p in points.values()], [p.high for p in points.values()]
        axes.vlines([at[x] for x in points], lows, highs, color=colour, linewidth=1)
    if panel.reference:
        xs = [x for x in at if x in panel.reference]
        axes.plot(
            [at[x] for x in xs],
            [panel.reference[x] for x in xs],
            color=REFERENCE_COLOUR,
            linestyle="--",
            linewidth=1,
            drawstyle="steps-mid",
        )
    if panel.l2_span:
        low, high = map(math.log2, panel.l2_span)
        axes.axvspan(low - 0.04, high + 0.04, color=L2_COLOUR, zorder=0)
    ticks = [panel.xs[0]]
    for x in panel.xs[1:]:
        if at[x] - at[ticks[-1]] >= (last - first) / (MOST_TICKS - 1):
            ticks.append(x)
    axes.set_xticks([at[x] for x in ticks], [_tick_label(panel, int(x)) for x in ticks])
    margin = (last - first) * 0.04 or 1
    axes.set_xlim(first - margin, last + margin)
    axes.set_xlabel(panel.x_label)


def _draw_bars(axes: Axes, panel: Panel, styles: Styles) -> None:
    present = {x: [name for name in panel.series if x in panel.series[name]] for x in panel.xs}
    width = min(0.4, 0.84 / max(map(len, present.values())))
    for name, points in panel.series.items():
        centres = [
            panel.xs.index(x) + (present[x].index(name) - (len(present[x]) - 1) / 2) * width
            for x in points
        ]
        values, lows, highs = np.array([(p.value, p.low, p.high) for p in points.values()]).T
        axes.bar(centres, values, width * 0.92, color=styles[name][0], linewidth=0)
        axes.vlines(centres, lows, highs, color=WHISKER_COLOUR, linewidth=0.8)
    at = np.array([panel.xs.index(x) for x in panel.reference])
    levels = list(panel.reference.values())
    axes.hlines(levels, at - 0.5, at + 0.5, color=REFERENCE_COLOUR, linestyle="--", linewidth=1)
    axes.set_xticks(range(len(panel.xs)), panel.xs)
    axes.set_xlim(-0.6, len(panel.xs) - 0.4)
    if len(panel.xs) * max(map(len, panel.xs)) > LEVEL_CHARACTERS:
        for label in axes.get_xticklabels():
            label.set(rotation=28, horizontalalignment="right", rotation_mode="anchor")
    else:
        axes.set_xlabel(panel.x_label)


def _legend(panels: list[Panel], styles: Styles) -> list[Artist]:
    has_lines = any(panel.is_numeric for panel in panels)
    handles: list[Artist] = [
        Line2D([], [], color=colour, marker=marker, ms=6, mfc="none", label=name)
        if has_lines
        else Patch(color=colour, label=name)
        for name, (colour, marker) in styles.items()
    ]
    for label in dict.fromkeys(panel.reference_label for panel in panels if panel.reference):
        handles.append(Line2D([], [], color=REFERENCE_COLOUR, ls="--", lw=1, label=label))
    if any(panel.l2_span for panel in panels):
        handles.append(Patch(color=L2_COLOUR, label="data = L2 size"))
    return handles


def chart(result: Result, title: str, candidates: Iterable[Panel | None]) -> Figure | None:
    available = [panel for panel in candidates if panel]
    if not available:
        return None
    panels = spread(available, MOST_PANELS)
    title += units.some_of(len(panels), len(available), "settings")
    names = {name: p.series_are_layouts for p in panels for name in (*p.series, *p.predictions)}
    others = [name for name, is_layout in names.items() if not is_layout]
    styles = {
        name: layout_style(name) if is_layout else other_style(others.index(name))
        for name, is_layout in names.items()
    }
    figure, grid = new_sheet(result, title, len(panels), 2, 2.4, _legend(panels, styles))
    for axes, panel in zip(grid, panels, strict=True):
        (_draw_lines if panel.is_numeric else _draw_bars)(axes, panel, styles)
        lines = (*panel.series.values(), *panel.predictions.values())
        top = max([*(p.value for line in lines for p in line.values()), *panel.reference.values()])
        # From zero, so that a gap looks as large as it is; a wide interval may run off the top.
        axes.set(title=panel.title, ylabel=panel.y_label, ylim=(0, top * 1.08))
        axes.locator_params(axis="y", nbins=5)
        axes.ticklabel_format(axis="y", style="plain")
        axes.grid(axis="y")
    return figure
