"""Kernel throughput along the size, and along a workload's own axes."""

from matplotlib.figure import Figure

from ...results.records import BASELINES, Cell
from ...results.selecting import at_largest_size, grouped, on_main_route, ordered
from ...verdicts.judging import Verdicts, Workload
from ..words import units
from .charts import chart
from .panels import Panel, panel_along


def _kernels(workload: Workload) -> list[Cell]:
    return [cell for cell in workload.cells if cell.is_choice and not cell.is_searched]


def _along(axis: str, cells: list[Cell], series_key: str, note: str = "") -> list[Panel]:
    """A panel for each setting of the other keys in which `axis` varies."""

    def setting(cell: Cell) -> str:
        others = units.keyed(item for item in cell.axes if item[0] != axis)
        return units.joined(note, others, cell.path, cell.cache)

    return [
        panel
        for title, line in grouped(cells, setting).items()
        if (panel := panel_along(line, title, axis, series_key)) and len(panel.xs) > 1
    ]


def size_sweep(verdicts: Verdicts, workload: Workload) -> Figure | None:
    panels = []
    for cells in grouped(on_main_route(_kernels(workload)), lambda cell: cell.axes).values():
        edges = [
            cell.n * cell.run.l2_bytes / cell.footprint_bytes
            for cell in at_largest_size(cells)
            if cell.n and cell.run.l2_bytes and cell.footprint_bytes
        ]
        for panel in _along("n", cells, "layout"):
            panel.l2_span = (min(edges), max(edges)) if edges else None
            panels.append(panel)
    return chart(verdicts.result, f"{workload.name}: throughput against size", panels)


def _axis_figure(
    verdicts: Verdicts, workload: Workload, cells: list[Cell], series_key: str, note: str
) -> Figure | None:
    variants = grouped(cells, lambda cell: cell.axes).values()
    large = [cell for variant in variants for cell in at_largest_size(variant)]
    large = [cell for cell in large if cell.cache == "cold"] or large
    axes = list(dict.fromkeys(key for cell in large for key, _ in cell.axes))
    panels = [panel for axis in axes for panel in _along(axis, large, series_key, note)]
    title = f"{workload.name}: {series_key}s along {units.listed(axes)}, at the largest size"
    return chart(verdicts.result, title, [panel for panel in panels if len(panel.series) > 1])


def layouts_along_axes(verdicts: Verdicts, workload: Workload) -> Figure | None:
    return _axis_figure(verdicts, workload, on_main_route(_kernels(workload)), "layout", "")


def routes_along_axes(verdicts: Verdicts, workload: Workload) -> Figure | None:
    """Drawn only where the best route changes along an axis: else the heat map says it all."""
    changes = [c for c in workload.changes if c.dimension == "route" and c.axis != "n"]
    layouts = ordered(change.fixed.get("layout", "") for change in changes)
    if not layouts:
        return None
    layout = BASELINES["layout"] if BASELINES["layout"] in layouts else layouts[0]
    cells = [cell for cell in _kernels(workload) if cell.layout == layout]
    return _axis_figure(verdicts, workload, cells, "route", layout)
