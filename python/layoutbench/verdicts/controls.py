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

    def untimed(self, cell: Cell) -> str:
        """Why the time of this cell cannot be compared with any other, or nothing."""
        if cell.run.profile:
            return "a --profile run is not timed for comparison"
        return "one round gives no interval" if len(cell.rounds_ns) < 2 else ""

    def control_gap(self, cell: Cell) -> float:
        """By how much a control in the group of this cell differs; 0 if none does."""
        beside = (c for c in self.differing if c.cell.run is cell.run)
        return max(
            (c.comparison.ratio.gap for c in beside if c.cell.group == cell.group), default=0
        )

    def refusal(self, cell: Cell) -> str:
        """Why the group of this cell cannot be ranked, or nothing."""
        gap = self.control_gap(cell)
        return self.untimed(cell) or (f"too noisy, its control differs by {gap:.1%}" if gap else "")

    def floor(self, cell: Cell) -> float:
        """The smallest gap that counts. In a noisy run a control may have passed by luck."""
        gaps = [
            control.comparison.ratio.gap
            for control in (self.differing if self.beyond_chance else [])
            if 1 / SIMILAR_DURATION <= control.cell.time_ns / cell.time_ns <= SIMILAR_DURATION
        ]
        return max([SMALLEST_GAP, *gaps])


def assess_noise(result: Result) -> Noise:
    measured = [cell for cell in result.cells if len(cell.rounds_ns) > 1]
    originals = {cell.identity(): cell for cell in measured if not cell.is_control}
    # A control gets no allowance for the number of comparisons: that would blunt the alarm.
    return Noise(
        tuple(
            Control(cell, original, compare(cell, original))
            for cell in measured
            if cell.is_control and (original := originals.get(cell.identity()))
        )
    )
