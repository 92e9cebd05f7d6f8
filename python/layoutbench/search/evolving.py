"""The strategy: generations of candidates, until none gains more or the time is spent."""

from collections.abc import Sequence

from .budget import Budget
from .layouts import name_of
from .picking import next_candidates
from .population import Population
from .racing import enter, race
from .runner import Generation, Runner

LONGEST_NAME = 60


def _progress(population: Population) -> str:
    name = name_of(population.best)
    short = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 3] + "..."
    lead = "which is built in"
    if population.best in population.tried:
        lead = f"about {population.gain:.2f}x the best built-in layout"
    failed = f", {len(population.failed)} failed" if population.failed else ""
    tried = f"{len(population.tried)} tried{failed}"
    return f"{population.subject.label}: {tried}. Best so far: {short}, {lead}."


def evolve(populations: Sequence[Population], runner: Runner, budget: Budget) -> None:
    by_subject = {population.subject: population for population in populations}
    while budget.has_room(runner.prepare_seconds):
        generations = [
            Generation(population.subject, population.best, candidates)
            for population in populations
            if not population.is_done and (candidates := next_candidates(population, runner))
        ]
        if not generations:
            return
        racing = {generation.subject: generation.candidates for generation in generations}
        budget.say(f"Compiling {sum(map(len, racing.values()))} layouts.")
        deadline = budget.preparing_deadline(runner.prepare_seconds)
        enter(runner.prepare(generations, deadline), by_subject)
        race(racing, by_subject, runner, budget.deadline(runner.prepare_seconds))
        tried = {s: by_subject[s].tried.intersection(own) for s, own in racing.items()}
        for subject in filter(tried.__getitem__, racing):
            by_subject[subject].end_generation(len(tried[subject]) == len(racing[subject]))
            budget.say(_progress(by_subject[subject]))
        if not any(tried.values()):
            return
