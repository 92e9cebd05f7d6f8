"""One answer for an application: the simplest candidate that ties with the fastest."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from math import inf

from ...results.applications import CONSTANT, GLOBAL, NARROW, Application, Array, Kernel
from ...results.records import SOA, Cell
from ..choices import PRESETS
from ..controls import Noise
from ..stats import CLOSE_GAP
from .candidates import Candidate, Hole, Replay, Rows
from .facts import Fact, why_faster
from .leads import Doubt, doubt_in, lead
from .narrowing import Trial, narrow_trials
from .savings import kernel_savings, share_saved

# A replay that is this many times longer or shorter than the mean launch may not speak for all.
ATYPICAL = 2.0
# The layouts that no search found, the plainest first.
NAMED = CONSTANT, GLOBAL, "packed", "interleaved", "interleaved_aligned", *PRESETS


class Outcome(Enum):
    CHANGE = auto()
    KEEP = auto()
    NOTHING_TO_TRY = auto()
    NO_KERNELS = auto()
    NOT_MEASURED = auto()


@dataclass(frozen=True)
class ArrayAdvice:
    index: int
    array: Array
    layout: str
    # A share of the kernels' time.
    saves: float = 0.0
    fact: Fact | None = None
    # For an array that stays: its change alone to soa, or if that has no time, its best other.
    alternative: Candidate | None = None

    @property
    def is_change(self) -> bool:
        return self.layout != self.array.today


def _effort(candidate: Candidate) -> tuple[int, ...]:
    """Few arrays first; then named layouts; few fields that are joined; few and plain names."""
    arrays, changes = candidate.application.arrays, candidate.changes
    found = [arrays[i].layouts[name] for i, name in changes.items() if name not in NAMED]
    joined = sum(len(g.offsets) - 1 + g.padded for scheme in found for g in scheme.groups)
    places = sum(NAMED.index(name) for name in changes.values() if name in NAMED)
    return len(changes), len(found), joined, len(set(changes.values())), places


def _simplest_tie(by_time: list[Candidate]) -> Candidate:
    """As in `rank`, ties end at the first that loses, or noisy rounds would be an advantage."""
    losers = (each for each in by_time if not lead(by_time[0], each).doubt())
    limit = next((each.time.value for each in losers), inf)
    return min((each for each in by_time if each.time.value < limit), key=_effort)


@dataclass(frozen=True, eq=False)
class ApplicationAdvice:
    application: Application
    all_cells: list[Cell]
    noise: Noise

    @cached_property
    def cells(self) -> list[Cell]:
        """Those that leave the results as they are."""
        return [cell for cell in self.all_cells if NARROW not in cell.keys]

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.application, self.all_cells, self.noise)

    @cached_property
    def narrow_trials(self) -> list[Trial]:
        """No part of the advice, since they change results."""
        return narrow_trials(self.rows)

    @cached_property
    def today(self) -> Candidate:
        return self.rows.candidate(self.application.today)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Those that change a kernel that was replayed."""
        listed = self.application.candidates if self.application.selected_seconds else ()
        return [c for c in map(self.rows.candidate, listed) if c.replays or c.holes]

    @cached_property
    def timed(self) -> list[Candidate]:
        """The fastest first."""
        return sorted((c for c in self.candidates if not c.holes), key=lambda c: c.time.value)

    @cached_property
    def doubts(self) -> dict[Candidate, Doubt | None]:
        return {candidate: doubt_in(candidate, self.today) for candidate in self.timed}

    @cached_property
    def advised(self) -> Candidate:
        winners = [candidate for candidate in self.timed if not self.doubts[candidate]]
        return _simplest_tie(winners) if winners else self.today

    @property
    def outcome(self) -> Outcome:
        application = self.application
        if not application.selected_seconds:
            return Outcome.NO_KERNELS
        if self.timed:
            return Outcome.CHANGE if self.advised.changes else Outcome.KEEP
        if not application.in_question and any(k.is_replayed for k in application.kernels):
            return Outcome.NOTHING_TO_TRY
        return Outcome.NOT_MEASURED

    @property
    def passed_over(self) -> Candidate | None:
        """The fastest that looks clearly better than the advice, but whose gain is in doubt."""
        most = self.advised.time.value / (1 + CLOSE_GAP)
        return next((c for c in self.timed if self.doubts[c] and c.time.value <= most), None)

    @property
    def too_noisy(self) -> bool:
        rival = self.passed_over
        return bool(rival and self.outcome is Outcome.KEEP and self.doubts[rival] is Doubt.NOISE)

    @property
    def atypical(self) -> Replay | None:
        """Of the launches that the gain rests on, the weightiest that is unlike the rest."""
        least = CLOSE_GAP * self.application.selected_seconds
        weighty = (r for r in self.advised.replays.values() if abs(r.saved_seconds) >= least)
        odd = (
            r
            for r in weighty
            if not 1 / ATYPICAL < r.kernel.mean_ns / r.original.time_ns < ATYPICAL
        )
        return max(odd, key=lambda replay: abs(replay.saved_seconds), default=None)

    @property
    def holes(self) -> list[Hole]:
        """Failed rows first, then skipped ones."""
        found = dict.fromkeys(hole for candidate in self.candidates for hole in candidate.holes)
        return sorted(found, key=lambda h: (not h.cell, h.cell and h.cell.status != "failed"))

    def _changed(self, index: int, by_kernel: dict[Kernel, float]) -> ArrayAdvice:
        advised, array = self.advised, self.application.arrays[index]
        layout, fact = advised.layouts[index], None
        main = max(by_kernel, key=lambda kernel: by_kernel[kernel], default=None)
        if main and by_kernel[main] > 0 and advised.replays[main].comparison.outcome == "faster":
            fact = why_faster(array, layout, main.uses.get(index), advised.replays[main])
        return ArrayAdvice(index, array, layout, share_saved(advised, index, by_kernel), fact)

    def _kept(self, index: int) -> ArrayAdvice:
        alone = [candidate for candidate in self.timed if list(candidate.changes) == [index]]
        other = min(alone, key=lambda candidate: candidate.layouts[index] != SOA, default=None)
        array = self.application.arrays[index]
        return ArrayAdvice(index, array, array.today, alternative=other)

    @cached_property
    def arrays(self) -> list[ArrayAdvice]:
        """In the order of the file."""
        savings = kernel_savings(self.rows, self.advised)
        return [
            self._changed(index, savings[index]) if index in savings else self._kept(index)
            for index in self.application.in_question
        ]

    @property
    def by_importance(self) -> list[ArrayAdvice]:
        """Those to change by what they save, and then the others by the time of their kernels."""

        def importance(advice: ArrayAdvice) -> tuple[bool, float, float]:
            users = (k for k in self.application.kernels if advice.index in k.uses)
            return advice.is_change, advice.saves, sum(kernel.seconds for kernel in users)

        return sorted(self.arrays, key=importance, reverse=True)
