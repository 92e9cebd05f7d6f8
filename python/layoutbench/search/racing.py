"""Times a generation, with more rounds for the faster half where the times are in doubt."""

from collections.abc import Collection, Iterable, Mapping

from .layouts import Candidate
from .population import Population
from .runner import Failure, Outcome, Runner
from .subjects import Subject

ROUNDS = (4, 8, 16)
# A candidate this far behind the fastest cannot catch up in more rounds.
MOST_LAG = 1.1

Populations = Mapping[Subject, Population]


def enter(outcomes: Iterable[Outcome], populations: Populations) -> dict[Subject, set[Candidate]]:
    """Gives the candidates whose times are in doubt."""
    doubted: dict[Subject, set[Candidate]] = {subject: set() for subject in populations}
    for subject, candidate, outcome in outcomes:
        if isinstance(outcome, Failure):
            populations[subject].reject(candidate, outcome.message)
        else:
            populations[subject].enter(candidate, outcome.ratio)
            if outcome.needs_more_rounds:
                doubted[subject].add(candidate)
    return doubted


def _faster_half(
    population: Population, racing: Collection[Candidate], is_confirmed: bool
) -> set[Candidate]:
    times = population.times
    ranked = [candidate for candidate in population.ranked() if candidate in racing]
    limit = MOST_LAG * min(times.values())
    kept = {c for c in ranked[: (len(ranked) + 1) // 2] if times[c] <= limit}
    # One disturbed run of the best so far would put it out of reach too, so it takes two.
    has_won = is_confirmed and len(kept) == 1 and times[population.best] > limit
    return set() if has_won else kept


def race(
    racing: Mapping[Subject, Collection[Candidate]],
    populations: Populations,
    runner: Runner,
    deadline: float,
) -> None:
    for rounds in ROUNDS:
        doubted = enter(runner.measure(racing, rounds, deadline), populations)
        racing = {
            subject: _faster_half(populations[subject], own, rounds > ROUNDS[0]) & doubted[subject]
            for subject, own in racing.items()
        }
