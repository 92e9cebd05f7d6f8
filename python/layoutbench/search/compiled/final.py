"""The last run. The winner of many is lucky, so only fresh rounds beside the presets count."""

from collections.abc import Sequence

from ...arguments import Flags
from ..layouts import Candidate, complexity
from ..population import FASTEST_FINALISTS, Population
from .cells import pattern
from .runner import batch_size
from .sources import source
from .workshop import Job

# With several record types, so many of the fastest combinations of presets take part.
MOST_COMBINATIONS = 12
# About this much of a batch's compile goes into the headers and the record, whatever its layouts.
SHARED_PART = 0.5


def entrants(population: Population) -> list[Candidate]:
    subject, finalists = population.subject, population.finalists()
    listed = list(subject.listed)
    if len(subject.records) > 1:
        listed = [*listed[:MOST_COMBINATIONS], *(c for c in subject.plain if c in listed)]
        # These show which record type the gain comes from.
        listed += [
            (*population.best[:position], plain[position], *population.best[position + 1 :])
            for position in range(len(population.best))
            for plain in subject.plain
        ]
    orders = [list(record.listed) for record in subject.records]

    def place(candidate: Candidate) -> tuple[int, list[int]]:
        known = zip(orders, candidate, strict=True)
        return complexity(candidate), [o.index(e.name) if e.name in o else len(o) for o, e in known]

    return sorted(dict.fromkeys([*listed, *finalists]), key=place)


def final_job(populations: Sequence[Population], flags: Flags) -> Job:
    wanted = {population.subject: entrants(population) for population in populations}
    patterns = (pattern(s, wanted[s], s.final_routes, parts=True) for s in wanted)
    sizes = sorted({subject.fastest[0].n for subject in wanted})
    selection = {"--benchmark_filter": "|".join(patterns), "--n": ",".join(map(str, sizes))}
    return Job(
        source(wanted, (route for subject in wanted for route in subject.final_routes)),
        tuple(Flags(flags | selection).words()),
    )


def final_batches(populations: Sequence[Population]) -> float:
    """About how many times as long as a batch the final takes to compile."""
    by_type = {
        population.subject.cpp_type: (len(entrants(population)) + FASTEST_FINALISTS)
        * len(population.subject.final_routes)
        / (
            (batch_size(population.subject) + len(population.subject.plain))
            * len(population.subject.routes)
        )
        for population in populations
    }
    return SHARED_PART + (1 - SHARED_PART) * max(1.0, sum(by_type.values()))
