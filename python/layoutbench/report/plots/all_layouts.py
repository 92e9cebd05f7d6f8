"""A table of the best time of every workload in every layout."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...verdicts.judging import Verdicts
from ..words import terms, units
from .layout_times import MOST_ROWS, ROW_HEIGHT, layout_times
from .sheet import CHARACTER, narrow_sheet, shortened, spread

LAYOUT_WIDTH = 0.36
# The slowdown that gets the darkest colour.
DARKEST = 8.0
# From this shade on, a label is white.
DARK = 0.6
# A smaller slowdown would be written as 1.00.
LEAST_SHOWN = 1.005


def all_layouts(verdicts: Verdicts) -> Figure | None:
    ranked = layout_times(verdicts)
    shown = spread(ranked, MOST_ROWS)
    if len(shown) < 2:
        return None
    layouts = list(dict.fromkeys(name for row in shown for name in row.times_ns))
    titles = [shortened(row.title, 40) for row in shown]
    headings = [f"{shortened(name, 24)}\n{terms.layout_meaning(name)}".strip() for name in layouts]
    left = 0.15 + CHARACTER * 0.9 * max(map(len, titles))
    above = 0.15 + CHARACTER * 0.9 * max(len(line) for h in headings for line in h.splitlines())
    title = "Best time in each layout; 1 is the fastest of its row"
    title += units.some_of(len(shown), len(ranked))
    blank = "not timed with the best way to pass the parameters"
    if any(advice.varies_records for advice in verdicts.advice):
        blank = "not timed with the other choices at their best"
    has_blank = any(len(row.times_ns) < len(layouts) for row in shown)
    figure, (axes,) = narrow_sheet(
        verdicts.result,
        title,
        [ROW_HEIGHT * len(shown)],
        left=left,
        above=above,
        panel_width=LAYOUT_WIDTH * len(layouts),
        footnote=f"Boxed: the advice. Blank: {blank}." if has_blank else "Boxed: the advice.",
    )
    shades = np.full((len(shown), len(layouts)), np.nan)
    for y, row in enumerate(shown):
        fastest_ns = min(row.times_ns.values())
        for name, time_ns in row.times_ns.items():
            x, slowdown = layouts.index(name), time_ns / fastest_ns
            shades[y, x] = math.log(slowdown, DARKEST)
            label = "1" if slowdown < LEAST_SHOWN else units.factor(slowdown).removesuffix("x")
            colour = "white" if shades[y, x] > DARK else "black"
            axes.text(x, y, label, ha="center", va="center", color=colour, size=8.5)
        if row.advised:
            corner = (layouts.index(row.advised) - 0.48, y - 0.46)
            axes.add_patch(Rectangle(corner, 0.96, 0.92, fill=False, linewidth=1.3, clip_on=False))
    axes.imshow(shades, cmap="OrRd", vmin=0, vmax=1, aspect="auto", interpolation="none")
    axes.set_xticks(range(len(layouts)), headings, rotation=90, size=8.5, ma="left")
    axes.set_yticks(range(len(shown)), titles, size=8.5)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_frame_on(False)
    return figure
