"""Rankings of the choices that differ in one key alone: the layout, the route or the path."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from ..results.records import BASELINES, Cell, Dimension
from ..results.selecting import grouped, large_size, on_main_route
from .advice import Advice
from .choices import Choice
from .controls import Noise
from .ranking import Ranking, rank
from .refusals import Obstacle, Refusal
from .stats import pairs_among

LeftOut = Literal["skipped", "failed", "lacks a kernel"]


@dataclass(frozen=True, eq=False)
class Slice:
    dimension: Dimension
    # Both by their value of the dimension.
    entrants: Mapping[str, Choice]
    left_out: Mapping[str, LeftOut]
    # Cells measured at this size and cache state, but for those that only some runs try.
    peer_count: int
    # A slice has one of these two.
    refusal: Refusal | None = None
    ranking: Ranking | None = None

    @property
    def example(self) -> Choice:
        """Any entrant, for what all of them share."""
        return next(iter(self.entrants.values()))

    @property
    def cell(self) -> Cell:
        return self.example.total

    @property
    def leader(self) -> str | None:
        return self.ranking.leader.value(self.dimension) if self.ranking else None

    @property
    def winners(self) -> list[str]:
        return [c.value(self.dimension) for c in (self.ranking.unbeaten if self.ranking else [])]

    @property
    def losers(self) -> list[str]:
        return [c.value(self.dimension) for c in (self.ranking.beaten if self.ranking else [])]


def ranked(unranked: Slice, noise: Noise, advice: Mapping[Choice, Advice]) -> Slice:
    """`advice` is by advised choice. A slice that holds one of those is led by it.

    Its margins are no narrower than those of the advice, so nothing here beats that choice.
    """
    choices = list(unranked.entrants.values())
    cells = [cell for choice in choices for cell in choice.cells]
    if refusal := unranked.refusal or next(filter(None, map(noise.refusal, cells)), None):
        return replace(unranked, refusal=refusal)
    advised = next((choice for choice in choices if choice in advice), None)
    whole = advice[advised].margins if advised else noise.margins(cells)
    # Any pair may be named, so the intervals must hold for all of them.
    margins = replace(whole, comparisons=max(whole.comparisons, pairs_among(len(choices))))
    baseline = unranked.entrants.get(BASELINES[unranked.dimension])
    return replace(unranked, ranking=rank(choices, baseline, margins, advised))


def _slice(dimension: Dimension, cells: list[Cell], peer_count: int) -> Slice:
    entrants = {cell.key(dimension): Choice((cell,)) for cell in cells if cell.measured}
    left_out = {cell.key(dimension): cell.status for cell in cells if cell.status != "measured"}
    return Slice(dimension, entrants, left_out, peer_count)


def kernel_slices(cells: list[Cell]) -> list[Slice]:
    """Layouts on the main route, routes for each layout, and paths for each layout."""
    slices = []
    choices = (cell for cell in cells if cell.is_choice)
    for peers in grouped(choices, lambda c: (c.axes, c.n, c.cache)).values():
        main = on_main_route(peers)
        count = sum(cell.measured and not cell.is_searched for cell in peers)
        slices += [_slice("layout", own, count) for own in grouped(main, lambda c: c.path).values()]
        for own in grouped(peers, lambda c: (c.path, c.layout)).values():
            slices.append(_slice("route", own, count))
        slices += [_slice("path", own, count) for own in grouped(main, lambda c: c.layout).values()]
    # A lone layout keeps its slice, which a mix and a list of left-out layouts need.
    return [s for s in slices if len(s.entrants) > (0 if s.dimension == "layout" else 1)]


def _mix_slice(parts: list[Slice], kernels: list[str]) -> Slice:
    parts = sorted(parts, key=lambda part: kernels.index(part.cell.kernel))
    layouts = dict.fromkeys(name for part in parts for name in (*part.entrants, *part.left_out))
    entrants = {
        name: Choice(tuple(part.entrants[name].total for part in parts))
        for name in layouts
        if all(name in part.entrants for part in parts)
    }
    absent = tuple(sorted({*kernels} - {part.cell.kernel for part in parts}))
    return Slice(
        "layout",
        entrants,
        left_out={name: "lacks a kernel" for name in layouts if name not in entrants},
        peer_count=sum(part.peer_count for part in parts),
        refusal=Refusal(Obstacle.KERNEL_MISSING, absent) if absent else None,
    )


def mix_slices(slices: list[Slice], kernels: list[str]) -> list[Slice]:
    """The layouts of a whole time step, for each size, cache state and path."""

    def setting(part: Slice) -> tuple[tuple[str, str], ...]:
        return tuple(item for item in part.cell.keys.items() if item[0] not in ("layout", "kernel"))

    parts = (s for s in slices if s.dimension == "layout" and s.cell.kernel and len(kernels) > 1)
    mixes = (_mix_slice(own, kernels) for own in grouped(parts, setting).values())
    return [mix for mix in mixes if mix.entrants and mix.cell.time_ns]


def at_large_size(slices: list[Slice]) -> list[Slice]:
    """For each variant and path, those at the largest size: cold, if there are cold ones."""
    chosen = []
    for peers in grouped(slices, lambda s: (s.cell.axes, s.cell.path)).values():
        cold = [each for each in peers if each.cell.cache == "cold"] or peers
        n = large_size({each.cell.n: each.peer_count for each in cold})
        chosen += [each for each in cold if each.cell.n == n]
    return chosen
