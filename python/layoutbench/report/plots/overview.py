"""Where the winner changes: aos against soa for every workload, and what beats them both."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...results.records import AOS, SOA
from ...verdicts.judging import Verdicts
from ...verdicts.stats import NOTICEABLE_GAP, is_noticeable
from ..words import units
from .layout_times import MOST_ROWS, ROW_HEIGHT, LayoutTimes, layout_times
from .palette import GREY, layout_style
from .sheet import CHARACTER, narrow_sheet, shortened, spread

# In inches: all bars, the factor beside a bar, and the column that names a better layout.
BARS_WIDTH, FACTOR_WIDTH, BETTER_WIDTH = 2.6, 0.55, 1.6
# The longest bar stands for at least this factor, so that small gaps look small.
LEAST_SCALE = 2.0
# Room on each side of the axis for the heading over it, as a share of the longest bar.
LEAST_SIDE = 0.25
FOOTNOTE = f"Each layout at its fastest; log scale. Grey: under {NOTICEABLE_GAP:.0%}, or noisy."


def _lead_of_soa(row: LayoutTimes) -> float:
    return math.log(row.times_ns[AOS] / row.times_ns[SOA])


def _better_layout(row: LayoutTimes) -> str:
    """The advised layout and its gain over both aos and soa, where that is worth a change."""
    if not row.advised:
        return "too noisy to say"
    gain = min(row.times_ns[AOS], row.times_ns[SOA]) / row.times_ns[row.advised]
    return f"{shortened(row.advised, 15)} {units.factor(gain)}" if is_noticeable(gain) else ""


def _draw_bar(axes: Axes, y: int, row: LayoutTimes, margin: float) -> None:
    lead = _lead_of_soa(row)
    factor = math.exp(abs(lead))
    matters = is_noticeable(factor) and bool(row.advised)
    colour = layout_style(SOA if lead > 0 else AOS)[0] if matters else GREY
    axes.barh(y, lead, 0.7, color=colour)
    x, side = lead + math.copysign(margin, lead), "left" if lead >= 0 else "right"
    axes.text(x, y, units.factor(factor), ha=side, va="center", size=8.5, color=colour)


def overview(verdicts: Verdicts) -> Figure | None:
    rows = [row for row in layout_times(verdicts) if {AOS, SOA} <= row.times_ns.keys()]
    shown = spread(sorted(rows, key=_lead_of_soa, reverse=True), MOST_ROWS)
    if len(shown) < 2:
        return None
    titles = [shortened(row.title, 40) for row in shown]
    figure, (axes,) = narrow_sheet(
        verdicts.result,
        "Array of structs, or struct of arrays?" + units.some_of(len(shown), len(rows)),
        [ROW_HEIGHT * len(shown)],
        left=0.15 + CHARACTER * 0.9 * max(map(len, titles)),
        panel_width=BARS_WIDTH + 2 * FACTOR_WIDTH + BETTER_WIDTH,
        footnote=FOOTNOTE,
    )
    leads = list(map(_lead_of_soa, shown))
    longest = max(math.log(LEAST_SCALE), *map(abs, leads))
    to_aos, to_soa = (max(lead, longest * LEAST_SIDE) for lead in (-leads[-1], leads[0]))
    inch = max(to_aos + to_soa, longest) / BARS_WIDTH
    left, margin = -to_aos - FACTOR_WIDTH * inch, 0.04 * inch
    better_x = left + (BARS_WIDTH + 2 * FACTOR_WIDTH) * inch
    for y, row in enumerate(shown):
        _draw_bar(axes, y, row, margin)
        axes.text(better_x, y, _better_layout(row), va="center", size=8.5)
    for name, x, side in ((AOS, -margin, "right"), (SOA, margin, "left")):
        colour = layout_style(name)[0]
        axes.text(x, -0.8, f"{name} is faster", ha=side, weight="bold", size=8.5, color=colour)
    if any(map(_better_layout, shown)):
        axes.text(better_x, -0.8, "faster than both", weight="bold", size=8.5)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set(xlim=(left, better_x + BETTER_WIDTH * inch), ylim=(len(shown) - 0.5, -0.5), xticks=[])
    axes.set_yticks(range(len(shown)), titles, size=8.5)
    axes.tick_params(length=0)
    axes.set_frame_on(False)
    return figure
