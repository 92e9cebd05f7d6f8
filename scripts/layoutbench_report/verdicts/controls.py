"""What the controls, each one cell under two names, say about the noise of a run."""

from dataclasses import dataclass
from functools import cached_property

from scipy.special import bdtrc

from ..results.records import Cell, Result
from .stats import ALPHA, SMALLEST_GAP, Comparison, compare

# Noise in a 3 us kernel says little about a 3 ms one.
SIMILAR_DURATION = 10.0


@dataclass(frozen=True)
class Control:
    cell: Cell
    original: Cell
    comparison: Comparison


@dataclass(frozen=True)
class Noise:
    controls: tuple[Control, ...]

    @cached_property
    def differing(self) -> list[Control]:
        return [control for control in self.controls if control.comparison.outcome != "tie"]

    @cached_property
    def beyond_chance(self) -> bool:
        """Whether more controls differ than a quiet run explains, at 1 in 100 each."""
        count = len(self.differing)
        return count > 0 and bool(bdtrc(count - 1, len(self.controls), ALPHA) <= ALPHA * 1.001)

    def refusal(self, cell: Cell) -> str:
        """Why the group of this cell cannot be ranked, or nothing."""
        if cell.run.profile:
            return "a --profile run is not timed for comparison"
        if len(cell.rounds_ns) < 2:
            return "one round gives no interval"
        for control in self.differing:
            if control.cell.run is cell.run and control.cell.group == cell.group:
                return f"too noisy, its control differs by {control.comparison.ratio.gap:.1%}"
        return ""

    def floor(self, cell: Cell) -> float:
        """The smallest gap that counts. In a noisy run a control may have passed by luck."""
        gaps = [
            control.comparison.ratio.gap
            for control in (self.differing if self.beyond_chance else [])
            if 1 / SIMILAR_DURATION <= control.cell.time_ns / cell.time_ns <= SIMILAR_DURATION
        ]
        return max([SMALLEST_GAP, *gaps])


def assess_noise(result: Result) -> Noise:
    measured = {cell.name: cell for cell in result.cells if len(cell.rounds_ns) > 1}
    # A control gets no allowance for the number of comparisons: that would blunt the alarm.
    return Noise(
        tuple(
            Control(cell, original, compare(cell, original))
            for cell in measured.values()
            if cell.is_control and (original := measured.get(cell.name.rpartition("/")[0]))
        )
    )
