"""Picks among many proposals by what the traced accesses would cost in each."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice

from ..results.selecting import grouped
from .layouts import Candidate, complexity
from .population import Population
from .proposals import in_turns
from .runner import Runner

# So many times as many proposals are replayed as can be measured.
POOL = 10
# Layouts whose costs agree this closely mostly differ in what does not matter, so few are taken.
SAME_COST, MOST_ALIKE = 1.005, 2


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


def next_candidates(population: Population, runner: Runner) -> tuple[Candidate, ...]:
    count = runner.generation_size(population.subject)
    if not population.subject.traces:
        return tuple(population.propose(count, runner))
    pool = population.propose(POOL * count, runner)
    costs = runner.estimate(population.subject, pool)
    return tuple(pick(pool, dict(zip(pool, costs, strict=False)), count))
