"""Picks among many proposals by what the traced accesses would cost in each. See bench/search/."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import islice

from ..results.selecting import grouped
from .field import Field
from .layouts import Candidate, Layout, Record, complexity
from .proposals import in_turns
from .subjects import Subject
from .workshop import Workshop

# So many times as many proposals are replayed as can be compiled, for at most so long.
POOL, REPLAY_SECONDS = 10, 2.0
# Layouts whose costs agree this closely mostly differ in what does not matter, so few are taken.
SAME_COST, MOST_ALIKE = 1.005, 2


def _layout(record: Record, layout: Layout) -> dict[str, object]:
    if layout.name in record.listed:
        return {"name": layout.name}
    return {"groups": [asdict(each) for each in layout.groups or ()], "tile": layout.tile}


def request(subject: Subject, candidates: Sequence[Candidate]) -> str:
    return json.dumps(
        {
            "workload": subject.workload,
            "record_type": subject.records[0].cpp_type,
            "seconds": REPLAY_SECONDS,
            "traces": [{"file": str(path), "weight": weight} for path, weight in subject.traces],
            "candidates": [list(map(_layout, subject.records, each)) for each in candidates],
        }
    )


def pick(
    pool: Sequence[Candidate], costs: Mapping[Candidate, float], count: int
) -> list[Candidate]:
    """The replay is a model, so every other place goes by the order of the proposals alone."""
    levels = grouped(costs, lambda each: round(math.log(max(costs[each], 1), SAME_COST)))
    cheapest = (
        each
        for level in sorted(levels)
        for each in sorted(levels[level], key=complexity)[:MOST_ALIKE]
    )
    return list(islice(dict.fromkeys(in_turns(cheapest, pool)), count))


def next_candidates(field: Field, count: int, shop: Workshop, program: str) -> list[Candidate]:
    if not field.subject.traces:
        return field.propose(count)
    pool = field.propose(POOL * count)
    costs = shop.rank(program, request(field.subject, pool))
    return pick(pool, dict(zip(pool, costs, strict=False)), count)
