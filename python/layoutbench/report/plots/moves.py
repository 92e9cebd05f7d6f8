"""Transfers, conversions and the costs of routes."""

from collections.abc import Callable
from dataclasses import replace

from matplotlib.figure import Figure

from ...results.records import BASELINES, Cell
from ...results.selecting import at_largest_size, grouped, on_main_route
from ...verdicts.judging import Verdicts, Workload
from ..words import terms, units
from .charts import chart
from .panels import Panel, panel_along, panel_of


def _family(workload: Workload, family: str) -> list[Cell]:
    return [cell for cell in workload.cells if cell.family == family and not cell.is_control]


def _by_collection(
    cells: list[Cell], draw: Callable[[list[Cell]], list[Panel | None]]
) -> list[Panel | None]:
    """A program has the panels once for each collection and value of its axes."""
    return [
        replace(panel, title=f"{name}: {panel.title}") if name and panel else panel
        for name, own in grouped(cells, terms.collection_name).items()
        for panel in draw(own)
    ]


def _size(cell: Cell) -> str:
    """A program's `n` is not the length of each collection."""
    count = units.count(cell.n)
    return f"n = {count}" if cell.collection else f"{count} records"


def _by_setting(cells: list[Cell], x_key: str, series_key: str) -> list[Panel | None]:
    """A panel for each combination of all other keys."""

    def setting(cell: Cell) -> str:
        return units.keyed(i for i in cell.keys.items() if i[0] not in (x_key, series_key))

    panels = grouped(cells, setting).items()
    return [panel_along(line, title, x_key, series_key) for title, line in panels]


def _layout_transfers(cells: list[Cell]) -> list[Panel | None]:
    large = at_largest_size(cells)
    panels = [
        panel_of(
            line,
            f"{direction}, {_size(line[0])}",
            "layout",
            "host",
            lambda cell: cell.layout or cell.method,
        )
        for direction, line in grouped(on_main_route(large), lambda c: c.direction).items()
    ]
    pinned = [cell for cell in cells if cell.host == "pinned" and cell.layout]
    up = [cell for cell in at_largest_size(pinned) if cell.direction == "h2d"]
    sweeps = [panel_along(up, "h2d, pinned, with the route's upload", "route", "layout")]
    for direction, line in grouped(on_main_route(pinned), lambda c: c.direction).items():
        sweeps.append(panel_along(line, f"{direction}, pinned", "n", "layout"))
    return panels + [panel for panel in sweeps if panel and len(panel.xs) > 1]


def transfers(verdicts: Verdicts, workload: Workload) -> Figure | None:
    cells = _family(workload, "transfer")
    panels = _by_collection([cell for cell in cells if cell.n], _layout_transfers)
    for x_key in ("pieces", "width"):
        panels += _by_setting([c for c in cells if not c.n and c.key(x_key)], x_key, "method")
    return chart(verdicts.result, f"{workload.name}: transfers", panels)


def _conversions(all_cells: list[Cell]) -> list[Panel | None]:
    def fixed_end(cell: Cell) -> str:
        plain = "host_aos" if cell.bus_direction else BASELINES["layout"]
        return "to" if cell.target == plain != cell.source else "from"

    def setting(cell: Cell) -> tuple[str, str, str]:
        return fixed_end(cell), cell.key(fixed_end(cell)), cell.host

    panels = []
    for (end, layout, host), cells in grouped(all_cells, setting).items():
        large = at_largest_size(cells)
        if large:
            title = f"{end} {layout}, {host or 'read + written'}, {_size(large[0])}"
            panels.append(panel_along(large, title, "from" if end == "to" else "to", "method"))
    return panels


def conversions(verdicts: Verdicts, workload: Workload) -> Figure | None:
    panels = _by_collection(_family(workload, "convert"), _conversions)
    return chart(verdicts.result, f"{workload.name}: conversions", panels)


def route_costs(verdicts: Verdicts, workload: Workload) -> Figure | None:
    cells = [cell for cell in _family(workload, "launch") if cell.route]
    panels = _by_setting(cells, "bytes", "route")
    return chart(verdicts.result, f"{workload.name}: cost of each route; lower is better", panels)
