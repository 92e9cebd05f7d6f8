"""Ranks layouts for a code that runs several kernels on one record."""

from dataclasses import dataclass, replace

from ..results.selecting import grouped
from .choices import weight, weighted_sum
from .contests import Contest, hold, rank


@dataclass(frozen=True)
class Mix:
    weights: dict[str, float]
    contest: Contest


def rank_mixes(layout_contests: list[Contest], kernels: set[str]) -> list[Mix]:
    """One mix for each size, cache state and path. `kernels` names all that a time step has."""

    def setting(contest: Contest) -> tuple[tuple[str, str], ...]:
        return tuple(i for i in contest.cell.keys.items() if i[0] not in ("layout", "kernel"))

    mixes = []
    for parts in grouped((c for c in layout_contests if c.cell.kernel), setting).values():
        weights = {part.cell.kernel: weight(part.cell) for part in parts}
        layouts = dict.fromkeys(name for p in parts for name in (*p.entrants, *p.left_out))
        whole = [name for name in layouts if all(name in part.entrants for part in parts)]
        contest = hold(
            "layout", [weighted_sum([p.entrants[name] for p in parts]) for name in whole]
        )
        if contest is None or len(kernels) < 2 or not any(weights.values()):
            continue
        left_out = {name: "lacks a kernel" for name in layouts if name not in whole}
        absent = ", ".join(sorted(kernels - weights.keys()))
        refusal = f"no time for {absent}" if absent else max(part.refusal for part in parts)
        floor = max(part.floor for part in parts)
        contest = replace(contest, left_out=left_out, peer_count=sum(p.peer_count for p in parts))
        mixes.append(Mix(weights, rank(contest, refusal, floor)))
    return mixes
