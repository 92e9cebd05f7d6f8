"""What the search knows of one subject: the candidates so far, their times, and what comes next."""

import random
from collections.abc import Iterator
from itertools import islice

from ..verdicts.stats import CLOSE_GAP, SMALLEST_GAP
from .layouts import Candidate, Layout, complexity, name_of
from .proposals import in_turns, proposals
from .runner import Runner
from .subjects import Subject

# Generations in a row that may bring no gain. Blind ones have far more changes to go through.
PATIENCE, BLIND_PATIENCE = 2, 4
FASTEST_FINALISTS = 3
# So many earlier leaders are finalists too, in case noise unseated them.
FORMER_FINALISTS = 2
# A wide record has far more proposals than a generation takes.
NAMED_AT_ONCE = 256


class Population:
    def __init__(self, subject: Subject, seed: int) -> None:
        self.subject, self.seed = subject, seed
        # The user's own layouts are no starting points; they meet the finalists at the end.
        presets = {c: ns for c, ns in subject.listed.items() if not complexity(c)}
        # All on the scale of the first run, in ns.
        self.times: dict[Candidate, float] = presets or dict(subject.listed)
        self.failed: dict[Candidate, str] = {}
        self.tried: set[Candidate] = set()
        self.generations = self.idle = 0
        self.is_done = False
        self.best = self._simplest_within(SMALLEST_GAP)
        self._former: list[Candidate] = []
        self._first_time = min(self.times.values())

    def ranked(self) -> list[Candidate]:
        return sorted(self.times, key=self.times.__getitem__)

    def _simplest_within(self, gap: float) -> Candidate:
        limit = min(self.times.values()) * (1 + gap)
        return min((c for c in self.ranked() if self.times[c] <= limit), key=complexity)

    def _varied(self, position: int, runner: Runner) -> Iterator[Candidate]:
        """The best so far with other layouts for one record type."""
        ranked = list(dict.fromkeys(each[position] for each in [self.best, *self.ranked()]))
        chance = random.Random(f"{self.seed} {self.generations} {position}")
        # What led for this type may not have met what now leads for the others.
        leaders = ranked[:FASTEST_FINALISTS]
        proposed = proposals(self.subject.records[position], ranked, chance)

        def named() -> Iterator[Layout]:
            while some := list(islice(proposed, NAMED_AT_ONCE)):
                yield from runner.layouts(self.subject, position, some)

        for layout in in_turns(leaders, named()):
            yield (*self.best[:position], layout, *self.best[position + 1 :])

    def propose(self, count: int, runner: Runner) -> list[Candidate]:
        seen = {*self.times, *self.tried}

        def new(candidates: Iterator[Candidate]) -> Iterator[Candidate]:
            for candidate in candidates:
                if candidate not in seen and complexity(candidate):
                    seen.add(candidate)
                    yield candidate

        each_type = (new(self._varied(position, runner)) for position in range(len(self.best)))
        found = list(islice(in_turns(*each_type), count))
        self.is_done = not found
        return found

    def enter(self, candidate: Candidate, ratio: float) -> None:
        """Takes its time over that of `best`, as measured side by side."""
        self.tried.add(candidate)
        self.times[candidate] = ratio * self.times[self.best]

    def reject(self, candidate: Candidate, message: str) -> None:
        self.tried.add(candidate)
        self.times.pop(candidate, None)
        self.failed[candidate] = message

    def end_generation(self, is_whole: bool) -> None:
        """One that the budget cut short does not show that nothing is left to gain."""
        before, self.best = self.best, self._simplest_within(SMALLEST_GAP)
        gained = self.times[self.best] * (1 + SMALLEST_GAP) < self.times[before]
        if before != self.best:
            self._former.append(before)
        self.generations += 1
        self.idle = 0 if gained else self.idle + is_whole
        is_blind = any(record.uses is None for record in self.subject.records)
        self.is_done = self.idle >= (BLIND_PATIENCE if is_blind else PATIENCE)

    @property
    def gain(self) -> float:
        """Of `best` over the fastest preset. It is the luckiest of many, so it is a little high."""
        return self._first_time / self.times[self.best]

    def finalists(self) -> list[Candidate]:
        """The fastest, and the simplest that may tie with them; the simplest first."""
        chosen = [*self.ranked()[:FASTEST_FINALISTS], self.best, self._simplest_within(CLOSE_GAP)]
        chosen += self._former[-FORMER_FINALISTS:]
        found = {c for c in chosen if c in self.tried and self.times[c] < self._first_time}
        return sorted(found, key=lambda c: (complexity(c), name_of(c)))
