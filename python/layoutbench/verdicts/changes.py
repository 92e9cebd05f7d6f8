"""Finds where the winner changes along the size or along a workload's own axis."""

from dataclasses import dataclass

from ..results.records import BASELINES, Dimension
from ..results.selecting import grouped, ordered
from ..results.subjects import Axes
from .slices import Slice, at_large_size


@dataclass
class Stretch:
    """Neighbouring values of an axis, and the choices that win at all of them."""

    values: list[str]
    winners: list[str]


@dataclass(frozen=True)
class Change:
    dimension: Dimension
    axis: str
    fixed: dict[str, str]
    stretches: list[Stretch]


def _stretches(axis: str, slices: list[Slice]) -> list[Stretch]:
    """A stretch ends where none of its winners wins any more, or the baseline joins or leaves.

    So leaders that only swap places inside a tie make no change.
    """
    by_value = {each.cell.key(axis): each for each in slices}
    stretches: list[Stretch] = []
    for value in ordered(by_value):
        each = by_value[value]
        baseline, unbeaten = BASELINES[each.dimension], each.winners
        winners = [name for name in each.entrants if name in unbeaten]
        if stretches:
            last = stretches[-1]
            common = [name for name in last.winners if name in winners]
            if common and (baseline in last.winners) == (baseline in winners):
                stretches[-1] = Stretch([*last.values, value], common)
                continue
        stretches.append(Stretch([value], winners))
    return stretches


def _along(axis: str, slices: list[Slice]) -> list[Change]:
    def fixed(each: Slice) -> Axes:
        # Default sizes are set in bytes, so n may follow a workload's axis.
        varying = (axis, "n", each.dimension)
        return tuple(item for item in each.cell.keys.items() if item[0] not in varying)

    ranked = [s for s in slices if s.ranking and len(s.entrants) > 1 and s.cell.key(axis)]
    return [
        Change(line[0].dimension, axis, dict(keys), stretches)
        for keys, line in grouped(ranked, fixed).items()
        if len(stretches := _stretches(axis, line)) > 1
    ]


def find_changes(slices: list[Slice]) -> list[Change]:
    """`slices` are those of one workload in one dimension."""
    axes = dict.fromkeys(key for s in slices for key, _ in s.cell.axes if key != "kernel")
    large = at_large_size(slices)
    return _along("n", slices) + [change for axis in axes for change in _along(axis, large)]
