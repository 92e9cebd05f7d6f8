"""Panels as data: cells sorted into series, with their intervals and their own ceilings."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from ...results.records import Cell
from ...results.selecting import grouped, ordered
from ...verdicts.stats import Interval, typical_time

Points = dict[str, Interval]

RECORDS = "records"
TIME, RECORD_RATE = "time, us", "M records/s"
# Far below the ceiling, drawing it would flatten the differences that the panel is there to show.
NEAR_CEILING = 0.1


@dataclass
class Panel:
    title: str
    x_label: str
    y_label: str
    # All values of x, also those with no point, so that a skipped cell leaves a gap.
    xs: list[str]
    series: dict[str, Points]
    series_are_layouts: bool
    # Drawn as plain lines under the points of the same name.
    predictions: dict[str, Points] = field(default_factory=dict)
    reference: dict[str, float] = field(default_factory=dict)
    reference_label: str = "copy rate"
    # The range of x in which the layouts' data outgrows L2.
    l2_span: tuple[float, float] | None = None

    @property
    def is_numeric(self) -> bool:
        """Whether to draw lines. Two widths or counts are cases to compare, not a trend."""
        enough = len(self.xs) > (1 if self.x_label == RECORDS else 2)
        return enough and all(x.isdecimal() and 0 < int(x) < 2**64 for x in self.xs)


def unit_of(cell: Cell) -> str:
    if cell.items_per_second:
        return "G interactions/s"
    if cell.family == "convert" and cell.moved_bytes:
        return "GB/s, padding included"
    return "useful GB/s" if cell.useful_bytes and cell.family != "launch" else TIME


def reading(cell: Cell, unit: str) -> float:
    if unit == TIME:
        return cell.time_ns / 1e3
    if unit == RECORD_RATE:
        return cell.n / cell.time_ns * 1e3
    return (cell.items_per_second or cell.rated_bytes_per_second or 0) / 1e9


def point(cell: Cell, unit: str) -> Interval:
    value, time = reading(cell, unit), typical_time(cell.rounds_ns)
    if math.isinf(time.high):
        return Interval(value, value, value)
    low, high = time.low / cell.time_ns, time.high / cell.time_ns
    if unit != TIME:
        low, high = 1 / high, 1 / low
    return Interval(value, value * min(low, 1), value * max(high, 1))


def panel_of(
    cells: list[Cell], title: str, x_label: str, series_key: str, x_of: Callable[[Cell], str]
) -> Panel | None:
    shown = [cell for cell in cells if cell.measured]
    if not shown:
        return None
    unit = unit_of(shown[0])
    shown = [cell for cell in shown if unit_of(cell) == unit]
    # A program has no count of bytes, and its times at small sizes would all lie on the axis.
    if x_label == RECORDS and shown[0].family == "program":
        unit = RECORD_RATE
    series = {
        name: {x_of(cell): point(cell, unit) for cell in line}
        for name, line in grouped(shown, lambda cell: cell.key(series_key)).items()
    }
    panel = Panel(title, x_label, unit, ordered(map(x_of, cells)), series, series_key == "layout")
    near = any((cell.share_of_ceiling or 0) > NEAR_CEILING for cell in shown)
    if "GB/s" in unit and (near or x_label == RECORDS):
        panel.reference = {x_of(cell): cell.ceiling / 1e9 for cell in shown if cell.ceiling}
    return panel


def panel_along(cells: list[Cell], title: str, x_key: str, series_key: str) -> Panel | None:
    x_label = RECORDS if x_key == "n" else x_key
    return panel_of(cells, title, x_label, series_key, lambda cell: cell.key(x_key))
