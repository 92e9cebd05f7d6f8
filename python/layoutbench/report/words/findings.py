"""Arranges a workload's verdicts as short paragraphs."""

from dataclasses import dataclass, field

from ...results.records import BASELINES, Cell
from ...results.selecting import at_largest_size, grouped
from ...verdicts.changes import Change, Stretch
from ...verdicts.judging import Workload
from ...verdicts.stats import compare
from . import conversions, terms, units
from .answers import workload_answers
from .details import advice_details

MOST_WINNERS = 4


@dataclass(frozen=True)
class Finding:
    headline: str
    details: list[str] = field(default_factory=list)


def _advice(workload: Workload) -> list[Finding]:
    return [
        Finding(
            f"{answer.title}: {units.joined(answer.use, answer.gain)}; {answer.because}.",
            advice_details(answer.advice, workload.steps),
        )
        for answer in workload_answers(workload)
    ]


def _stretch(change: Change, stretch: Stretch) -> str:
    values = [units.count(int(value)) if change.axis == "n" else value for value in stretch.values]
    is_range = len(values) > 2 and stretch.values[0].isdecimal()
    span = f"{values[0]} to {values[-1]}" if is_range else units.listed(values)
    if len(stretch.winners) == 1:
        return f"{stretch.winners[0]} wins at {span}"
    if (baseline := BASELINES[change.dimension]) in stretch.winners:
        return f"nothing beats {baseline} at {span}"
    return f"{units.listed(stretch.winners, MOST_WINNERS)} win at {span}"


def _change(change: Change) -> str:
    setting = ", ".join(
        value if key in ("path", "cache", "layout") else f"{key}:{value}"
        for key, value in change.fixed.items()
    )
    stretches = "; ".join(_stretch(change, stretch) for stretch in change.stretches)
    axis = "number of records" if change.axis == "n" else change.axis
    return f"Best {change.dimension} by {axis} ({setting}): {stretches}."


def _changes(workload: Workload) -> list[Finding]:
    headline = f"{workload.name}, where the winner changes"
    if any(advice.varies_records for advice in workload.advice):
        headline += " with all records in one layout"
    lines = list(map(_change, workload.changes))
    return [Finding(f"{headline}:", lines)] if lines else []


def conversion_findings(workload: Workload) -> list[Finding]:
    """The range of rates of library conversions, for each collection."""
    cells = [
        cell
        for cell in workload.cells
        if cell.family == "convert" and cell.method == "library" and not cell.bus_direction
        if cell.measured and cell.bytes_per_second and not cell.run.profile
    ]
    lines = list(map(conversions.rate_range, grouped(cells, terms.collection_name).values()))
    if any(cell.collection for cell in cells):
        return [Finding(f"{workload.name}, by collection:", lines)]
    return [Finding(f"{workload.name}, {line}") for line in lines]


def _twin_name(twin: Cell) -> str:
    cache = "" if twin.cache == "cold" else twin.cache
    return units.joined(*terms.layout_names(twin), twin.path, units.keyed(twin.axes), cache)


def _twins(workload: Workload) -> list[Finding]:
    twins = (cell for cell in workload.cells if cell.name in workload.twins)
    lines = [
        f"{_twin_name(twin)}: {units.times(found.ratio)}, {found.outcome}"
        for own in grouped(twins, lambda cell: cell.axes).values()
        for twin in at_largest_size(own)
        if (found := workload.twins[twin.name])
    ]
    lines += [
        f"{terms.title(advice)}: the advice over the fastest by hand, "
        f"{units.times(compare(advice.advised.total, best).ratio)}"
        for advice in workload.advice
        if advice.advised and (best := advice.best_twin)
    ]
    headline = f"{workload.name}, time with the library over that of a hand-written twin:"
    return [Finding(headline, lines)] if lines else []


def findings(workload: Workload) -> list[Finding]:
    return _advice(workload) + _changes(workload) + conversion_findings(workload) + _twins(workload)
