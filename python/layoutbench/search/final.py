"""The last run. The winner of many is lucky, so only fresh rounds beside the presets count."""

from collections.abc import Sequence

from .field import FASTEST_FINALISTS, Field
from .generation import batch_size
from .layouts import Candidate, complexity
from .sources import source
from .workshop import Job

# With several record types, so many of the fastest combinations of presets take part.
MOST_COMBINATIONS = 12
# About this much of a batch's compile goes into the headers and the record, whatever its layouts.
SHARED_PART = 0.5


def entrants(field: Field) -> list[Candidate]:
    subject, finalists = field.subject, field.finalists()
    listed = list(subject.listed)
    if len(subject.records) > 1:
        listed = [*listed[:MOST_COMBINATIONS], *(c for c in subject.plain if c in listed)]
        # These show which record type the gain comes from.
        listed += [
            (*field.best[:position], plain[position], *field.best[position + 1 :])
            for position in range(len(field.best))
            for plain in subject.plain
        ]
    orders = [list(record.listed) for record in subject.records]

    def place(candidate: Candidate) -> tuple[int, list[int]]:
        known = zip(orders, candidate, strict=True)
        return complexity(candidate), [o.index(e.name) if e.name in o else len(o) for o, e in known]

    return sorted(dict.fromkeys([*listed, *finalists]), key=place)


def final_job(fields: Sequence[Field], flags: tuple[str, ...]) -> Job:
    wanted = {field.subject: entrants(field) for field in fields}
    patterns = (s.pattern(wanted[s], s.final_routes, parts=True) for s in wanted)
    sizes = sorted({subject.fastest[0].n for subject in wanted})
    return Job(
        source(wanted, (route for subject in wanted for route in subject.final_routes)),
        (*flags, f"--benchmark_filter={'|'.join(patterns)}", f"--n={','.join(map(str, sizes))}"),
    )


def final_batches(fields: Sequence[Field]) -> float:
    """About how many times as long as a batch the final takes to compile."""
    by_type = {
        field.subject.cpp_type: (len(entrants(field)) + FASTEST_FINALISTS)
        * len(field.subject.final_routes)
        / ((batch_size(field) + len(field.subject.plain)) * len(field.subject.routes))
        for field in fields
    }
    return SHARED_PART + (1 - SHARED_PART) * max(1.0, sum(by_type.values()))
