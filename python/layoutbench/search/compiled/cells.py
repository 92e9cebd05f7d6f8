"""Selects the benchmarks of some candidates, and reads their times."""

import math
import statistics
from collections.abc import Iterable

from ...arguments import TIMED, any_of
from ...results.records import Cell
from ...results.selecting import grouped
from ...verdicts.choices import weight
from ...verdicts.stats import SMALLEST_GAP
from ..layouts import Candidate, name_of
from ..subjects import Subject

# A time with no larger standard error shows the smallest gap that counts, so it needs no more
# rounds. Those would mean another run, which spends seconds on making its data.
SMALL_ERROR = SMALLEST_GAP / 3


def pattern(
    subject: Subject, candidates: Iterable[Candidate], routes: Iterable[str], parts: bool
) -> str:
    """A filter for these cells. With `parts`, also for twins and a program's single bodies."""
    first = subject.fastest[0]
    tails = (cell.name[cell.name.index("/cache:") :] for cell in subject.fastest)
    path = "" if subject.is_program else "/path:[a-z_]+" if parts else "/path:[a-z]+"
    return (
        f"^{first.family}/{any_of([first.workload])}/layout:{any_of(map(name_of, candidates))}"
        f"/route:{any_of(routes)}{path}{any_of(tails)}{'/' if parts else TIMED}"
    )


def step_times(subject: Subject, cells: Iterable[Cell]) -> dict[str, float]:
    """By layout, the time of a step with each kernel at its fastest; none if a cell failed."""
    found = {}
    for name, peers in grouped((c for c in cells if c.is_choice), lambda c: c.layout).items():
        kernels = grouped((c for c in peers if c.measured), lambda cell: cell.kernel)
        if len(kernels) == len(subject.fastest) and all(c.status != "failed" for c in peers):
            found[name] = sum(
                min(weight(cell) * cell.time_ns for cell in each) for each in kernels.values()
            )
    return found


def noisy_layouts(cells: Iterable[Cell]) -> set[str]:
    def is_noisy(cell: Cell) -> bool:
        error = statistics.stdev(cell.rounds_ns) / math.sqrt(len(cell.rounds_ns))
        return error > SMALL_ERROR * cell.time_ns

    return {cell.layout for cell in cells if cell.is_choice and cell.measured and is_noisy(cell)}
