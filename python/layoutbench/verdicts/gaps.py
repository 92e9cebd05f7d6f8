"""How far the advice is ahead of the two layouts that everyone knows."""

from dataclasses import dataclass

from ..results.records import AOS, SOA, Cell
from .advice import Advice
from .choices import Choice, weight
from .traffic import WORTH_A_REASON


@dataclass(frozen=True)
class Gap:
    # `aos` or `soa`, at its fastest.
    rival: Choice
    advised: Choice

    @property
    def ratio(self) -> float:
        return self.rival.time_ns / self.advised.time_ns

    @property
    def pair(self) -> tuple[Cell, Cell]:
        return main_cells(self.rival, self.advised)


def main_cells(slow: Choice, fast: Choice) -> tuple[Cell, Cell]:
    """In a mix, those of the kernel that saves the most time."""
    return max(
        zip(slow.cells, fast.cells, strict=True),
        key=lambda pair: weight(pair[0]) * (pair[0].time_ns - pair[1].time_ns),
    )


def gaps(advice: Advice) -> list[Gap]:
    """Those that are worth a reason."""
    if not advice.advised or advice.too_noisy:
        return []
    found = (Gap(rival, advice.advised) for rival in map(advice.best_in, (AOS, SOA)) if rival)
    return [gap for gap in found if gap.ratio >= WORTH_A_REASON]
