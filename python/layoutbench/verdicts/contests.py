"""Ranks kernel cells that differ in one key: layout, route or path."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..results.records import BASELINES, Cell
from ..results.selecting import grouped, large_size, on_main_route
from .controls import Noise
from .stats import SMALLEST_GAP, Comparison, compare, is_close, pairs_among, typical_time


@dataclass(frozen=True, eq=False)
class Contest:
    dimension: str
    entrants: Mapping[str, Cell]
    left_out: Mapping[str, str]
    # Cells measured at this size and cache state, whatever their layout, route and path.
    peer_count: int
    refusal: str = ""
    floor: float = SMALLEST_GAP
    # Each entrant against the fastest, which comes first. Empty where there is a refusal.
    standings: Mapping[str, Comparison] = field(default_factory=dict)
    # For each loser, the fastest entrant that measurably beats it.
    beaten_by: Mapping[str, str] = field(default_factory=dict)

    @property
    def cell(self) -> Cell:
        """Any entrant, for the keys that all share."""
        return next(iter(self.entrants.values()))

    @property
    def baseline(self) -> str:
        return BASELINES[self.dimension]

    @property
    def winners(self) -> list[str]:
        """All that nothing beats. A tie with the fastest is not enough: that one may be noisy."""
        return [name for name in self.standings if name not in self.beaten_by]

    @property
    def close_winners(self) -> list[str]:
        """The winners without those that look much slower, and that only noise keeps unbeaten."""
        fastest = min((self.entrants[name] for name in self.winners), key=lambda c: c.time_ns)
        return [name for name in self.winners if is_close(self.entrants[name], fastest)]

    @property
    def losers(self) -> list[str]:
        return list(self.beaten_by)

    @property
    def rival(self) -> str:
        """What the choice is measured against: the baseline if it lost, else the slowest."""
        return self.baseline if self.baseline in self.losers else self.losers[-1]

    @property
    def choice(self) -> str:
        """The winner to adopt: the baseline if it is one, since that costs nothing.

        Otherwise the first in the file of those level with the fastest, so that noise does not
        change the advice from run to run.
        """
        winners = self.close_winners
        if self.baseline in winners:
            return self.baseline
        level = [
            n for n in self.entrants if n in winners and self.standings[n].ratio.gap < self.floor
        ]
        proven = (n for n in level + winners if not self.losers or self.beats(n, self.rival))
        return next(proven, winners[0])

    def beats(self, a: str, b: str) -> bool:
        return self.between(b, a).outcome == "slower"

    def victor_over(self, loser: str) -> str:
        return self.choice if self.beats(self.choice, loser) else self.beaten_by[loser]

    def between(self, a: str, b: str) -> Comparison:
        pairs = pairs_among(len(self.entrants))
        return compare(self.entrants[a], self.entrants[b], pairs, self.floor)


def hold(dimension: str, cells: list[Cell], peer_count: int = 1) -> Contest | None:
    """An unranked contest, or None where no cell can enter."""
    entrants = {cell.key(dimension): cell for cell in cells if cell.measured}
    left_out = {cell.key(dimension): cell.status for cell in cells if not cell.measured}
    return Contest(dimension, entrants, left_out, peer_count) if entrants else None


def rank(contest: Contest, refusal: str, floor: float) -> Contest:
    if refusal:
        return replace(contest, refusal=refusal)
    contest = replace(contest, floor=floor)
    order = sorted(
        contest.entrants, key=lambda e: typical_time(contest.entrants[e].rounds_ns).value
    )
    standings = {name: contest.between(name, order[0]) for name in order}
    beaten_by = {
        name: victor
        for place, name in enumerate(order)
        if (victor := next((e for e in order[:place] if contest.beats(e, name)), None)) is not None
    }
    return replace(contest, standings=standings, beaten_by=beaten_by)


def kernel_contests(cells: list[Cell], noise: Noise) -> list[Contest]:
    """Layouts on the main route, routes for each layout, and paths for each layout.

    A program's mixed layouts stay out: they were not timed at every size or on every route.
    """
    contests = []
    choices = [cell for cell in cells if cell.is_choice and not cell.is_searched]
    for peers in grouped(choices, lambda c: (c.run, c.group, c.axes, c.n, c.cache)).values():
        main = on_main_route(peers)
        lineups = {
            "layout": grouped(main, lambda c: c.path).values(),
            "route": grouped(peers, lambda c: (c.path, c.layout)).values(),
            "path": grouped(main, lambda c: c.layout).values(),
        }
        for dimension, candidates in lineups.items():
            for lineup in candidates:
                contest = hold(dimension, lineup, sum(cell.measured for cell in peers))
                # A lone layout still gets its contest, which carries the workload's rate.
                if contest and (len(contest.entrants) > 1 or dimension == "layout"):
                    refusal = max(map(noise.refusal, contest.entrants.values()))
                    contests.append(rank(contest, refusal, noise.floor(contest.cell)))
    return contests


def headline_contests(contests: list[Contest]) -> list[Contest]:
    """For each variant and path, those at the largest size: cold, if there are cold ones."""
    chosen = []
    for peers in grouped(contests, lambda c: (c.cell.axes, c.cell.path)).values():
        cold = [contest for contest in peers if contest.cell.cache == "cold"] or peers
        n = large_size({contest.cell.n: contest.peer_count for contest in cold})
        chosen += [contest for contest in cold if contest.cell.n == n]
    return chosen
