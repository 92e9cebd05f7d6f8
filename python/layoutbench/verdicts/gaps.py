"""How far the advice is ahead of the two layouts that everyone knows."""

from dataclasses import dataclass

from ..results.records import AOS, SOA, Cell
from .advice import Advice
from .causes import Reason
from .choices import Choice, main_cells
from .reasons import why_slower
from .stats import is_noticeable


@dataclass(frozen=True)
class Gap:
    # `aos` or `soa`, at its fastest.
    rival: Choice
    advised: Choice
    reason: Reason | None

    @property
    def ratio(self) -> float:
        return self.rival.time_ns / self.advised.time_ns

    @property
    def pair(self) -> tuple[Cell, Cell]:
        return main_cells(self.rival, self.advised, "layout")


def gaps(advice: Advice) -> list[Gap]:
    """Those that are worth a reason."""
    return [
        Gap(rival, advised, why_slower("layout", rival, advised, advice.peers))
        for rival in map(advice.best_in, (AOS, SOA))
        if rival and (advised := advice.settled) and rival.layout != advised.layout
        if is_noticeable(rival.time_ns / advised.time_ns)
    ]
