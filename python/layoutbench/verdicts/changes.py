"""Finds where the winner changes along the size or along a workload's own axis."""

from dataclasses import dataclass

from ..results.records import Axes
from ..results.selecting import grouped, ordered
from .contests import Contest, headline_contests


@dataclass
class Stretch:
    """Neighbouring values of an axis, and the choices that win at all of them."""

    values: list[str]
    winners: list[str]


@dataclass(frozen=True)
class Change:
    dimension: str
    axis: str
    fixed: dict[str, str]
    stretches: list[Stretch]


def _stretches(axis: str, contests: list[Contest]) -> list[Stretch]:
    """A stretch ends where none of its winners wins any more, or the baseline joins or leaves.

    So leaders that only swap places inside a tie make no change.
    """
    by_value = {contest.cell.key(axis): contest for contest in contests}
    stretches: list[Stretch] = []
    for value in ordered(by_value):
        contest = by_value[value]
        winners = [name for name in contest.entrants if name in contest.winners]
        if stretches:
            last = stretches[-1]
            common = [name for name in last.winners if name in winners]
            if common and (contest.baseline in last.winners) == (contest.baseline in winners):
                stretches[-1] = Stretch([*last.values, value], common)
                continue
        stretches.append(Stretch([value], winners))
    return stretches


def _along(axis: str, contests: list[Contest]) -> list[Change]:
    def fixed(contest: Contest) -> Axes:
        # Default sizes are set in bytes, so n may follow a workload's axis.
        varying = (axis, "n", contest.dimension)
        return tuple(item for item in contest.cell.keys.items() if item[0] not in varying)

    ranked = [c for c in contests if len(c.standings) > 1 and c.cell.key(axis)]
    return [
        Change(line[0].dimension, axis, dict(keys), stretches)
        for keys, line in grouped(ranked, fixed).items()
        if len(stretches := _stretches(axis, line)) > 1
    ]


def find_changes(contests: list[Contest]) -> list[Change]:
    """`contests` are those of one workload in one dimension."""
    axes = dict.fromkeys(key for c in contests for key, _ in c.cell.axes if key != "kernel")
    large = headline_contests(contests)
    return _along("n", contests) + [change for axis in axes for change in _along(axis, large)]
