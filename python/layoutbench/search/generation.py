"""One generation: new candidates are compiled in batches, checked, and halved round by round."""

import math
import statistics
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..entry import InputError
from ..results.records import Cell
from ..results.selecting import grouped
from ..verdicts.stats import SMALLEST_GAP
from .field import Field
from .layouts import Candidate, name_of
from .sources import source
from .workshop import Job, OutOfTime, Workshop

MOST_CANDIDATES, MOST_BATCHES = 48, 8
# Batches compile side by side, but each makes the user's data again, one after the other. A layout
# takes longer to compile with each member, so wide records get more and smaller batches.
BATCH_MEMBERS, SMALLEST_BATCH, LARGEST_BATCH = 240, 3, 16
ROUNDS = (4, 8, 16)
# A candidate this far behind the fastest cannot catch up in more rounds.
MOST_LAG = 1.1
# A time with no larger standard error shows the smallest gap that counts, so it needs no more
# rounds. Those would mean another run, which spends seconds on making its data.
SHARP_ERROR = SMALLEST_GAP / 3


@dataclass(frozen=True)
class Batch:
    """An executable. It also has the best layout so far, against which batches are compared."""

    field: Field
    candidates: tuple[Candidate, ...]
    flags: tuple[str, ...]

    def job(self, racing: Sequence[Candidate] | None = None, rounds: int = ROUNDS[0]) -> Job:
        subject, best = self.field.subject, self.field.best
        timed = [best, *(self.candidates if racing is None else racing)]
        return Job(
            source({subject: [best, *self.candidates]}, subject.routes),
            (
                *self.flags,
                f"--benchmark_filter={subject.pattern(timed, subject.routes, parts=False)}",
                f"--n={subject.fastest[0].n}",
                f"--benchmark_repetitions={rounds}",
            ),
        )


def batch_size(field: Field) -> int:
    members = sum(len(record.members) for record in field.subject.records)
    return max(SMALLEST_BATCH, min(LARGEST_BATCH, BATCH_MEMBERS // members))


def generation_size(field: Field) -> int:
    size = batch_size(field)
    return size * min(MOST_BATCHES, MOST_CANDIDATES // size)


def make_batches(field: Field, candidates: list[Candidate], flags: tuple[str, ...]) -> list[Batch]:
    size = batch_size(field)
    starts = range(0, len(candidates), size)
    return [Batch(field, tuple(candidates[i : i + size]), flags) for i in starts]


def _halves(batch: Batch) -> list[Batch]:
    middle = len(batch.candidates) // 2
    parts = (batch.candidates[:middle], batch.candidates[middle:])
    return [replace(batch, candidates=part) for part in parts]


def compile_batches(batches: list[Batch], shop: Workshop, deadline: float) -> list[Batch]:
    """Those that are ready in time. One that does not compile is halved to find the cause."""
    ready: list[Batch] = []
    while batches:
        try:
            shop.compile([batch.job() for batch in batches], deadline)
        except OutOfTime:
            return ready + [batch for batch in batches if shop.can_run(batch.job())]
        broken = [batch for batch in batches if not shop.can_run(batch.job())]
        ready += [batch for batch in batches if batch not in broken and batch.candidates]
        if any(not batch.candidates for batch in broken):
            raise InputError(f"the file does not compile for a search; see {shop.compiler_log}")
        batches = list(dict.fromkeys(replace(batch, candidates=()) for batch in broken))
        for batch in broken:
            if len(batch.candidates) == 1:
                batch.field.reject(batch.candidates[0], "it does not compile")
            else:
                batches += _halves(batch)
    return ready


def _is_sharp(cell: Cell) -> bool:
    rounds = cell.rounds_ns
    return statistics.stdev(rounds) <= SHARP_ERROR * cell.time_ns * math.sqrt(len(rounds))


def _time(
    batch: Batch, racing: list[Candidate], rounds: int, shop: Workshop, until: float
) -> set[Candidate]:
    """Enters their times, and returns those whose times are in doubt."""
    field, job = batch.field, batch.job(racing, rounds)
    result = shop.measure(job, until)
    cells = result.cells if result else ()
    times = field.subject.times(cells)
    anchor = times.get(name_of(field.best))
    for candidate in racing:
        name = name_of(candidate)
        if anchor and name in times:
            field.enter(candidate, times[name] / anchor)
        else:
            messages = (cell.message for cell in cells if cell.layout == name)
            unknown = f"its batch was not timed; see {shop.path_of(job).with_suffix('.log')}"
            field.reject(candidate, next(filter(None, messages), unknown))
    timed = (cell for cell in cells if cell.is_choice and cell.measured)
    blurred = {cell.layout for cell in timed if not _is_sharp(cell)}
    return {c for c in racing if blurred & {name_of(c), name_of(field.best)}}


def _survivors(field: Field, racing: set[Candidate], is_confirmed: bool) -> set[Candidate]:
    ranked = [candidate for candidate in field.ranked() if candidate in racing]
    limit = MOST_LAG * min(field.times.values())
    kept = {c for c in ranked[: (len(ranked) + 1) // 2] if field.times[c] <= limit}
    # One disturbed run of the best so far would put it out of reach too, so it takes two.
    has_won = is_confirmed and len(kept) == 1 and field.times[field.best] > limit
    return set() if has_won else kept


def race(batches: list[Batch], shop: Workshop, deadline: float) -> None:
    """Runs one program at a time, and none while a compiler does."""
    by_field = grouped(batches, lambda batch: batch.field)
    racing = {field: {c for b in own for c in b.candidates} for field, own in by_field.items()}
    with suppress(OutOfTime):
        for rounds in ROUNDS:
            doubted: dict[Field, set[Candidate]] = {field: set() for field in racing}
            for batch in batches:
                if own := [c for c in batch.candidates if c in racing[batch.field]]:
                    doubted[batch.field] |= _time(batch, own, rounds, shop, deadline)
            racing = {
                field: _survivors(field, own, rounds > ROUNDS[0]) & doubted[field]
                for field, own in racing.items()
            }
