"""Ranks layouts for a code that runs several kernels on one record."""

from dataclasses import dataclass, replace

from ..results.records import Cell, grouped
from .contests import Contest, hold, rank


@dataclass(frozen=True)
class Mix:
    weights: dict[str, float]
    contest: Contest


def _weight(cell: Cell) -> float:
    return 1.0 if cell.weight is None else cell.weight


def _time_step(parts: list[Cell]) -> Cell:
    """A cell for the weighted sum of one layout's kernels.

    The kernels are separate groups, hence independent. Adding round i of each therefore gives
    independent sums that are still paired between layouts.
    """
    rounds = zip(*([_weight(c) * time for time in c.rounds_ns] for c in parts), strict=False)
    return replace(
        parts[0],
        keys={key: value for key, value in parts[0].keys.items() if key != "kernel"},
        rounds_ns=tuple(map(sum, rounds)),
        time_ns=sum(_weight(cell) * cell.time_ns for cell in parts),
        resolution_ns=sum(_weight(cell) * cell.resolution_ns for cell in parts),
        useful_bytes=None,
        moved_bytes=None,
        items_per_second=None,
    )


def rank_mixes(layout_contests: list[Contest], kernels: set[str]) -> list[Mix]:
    """One mix for each size, cache state and path. `kernels` names all that a time step has."""

    def setting(contest: Contest) -> tuple[tuple[str, str], ...]:
        return tuple(i for i in contest.cell.keys.items() if i[0] not in ("layout", "kernel"))

    mixes = []
    for parts in grouped((c for c in layout_contests if c.cell.key("kernel")), setting).values():
        weights = {part.cell.key("kernel"): _weight(part.cell) for part in parts}
        layouts = dict.fromkeys(name for p in parts for name in (*p.entrants, *p.left_out))
        whole = [name for name in layouts if all(name in part.entrants for part in parts)]
        contest = hold("layout", [_time_step([p.entrants[name] for p in parts]) for name in whole])
        if contest is None or len(kernels) < 2 or not any(weights.values()):
            continue
        left_out = {name: "lacks a kernel" for name in layouts if name not in whole}
        absent = ", ".join(sorted(kernels - weights.keys()))
        refusal = f"no time for {absent}" if absent else max(part.refusal for part in parts)
        floor = max(part.floor for part in parts)
        contest = replace(contest, left_out=left_out, peer_count=sum(p.peer_count for p in parts))
        mixes.append(Mix(weights, rank(contest, refusal, floor)))
    return mixes
