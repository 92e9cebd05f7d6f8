"""The `Runner` for a user's file. Each batch of candidates is an executable of its own."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ...arguments import Flags
from ...entry import InputError
from ...system.processes import OutOfTime
from ..layouts import Candidate, Layout, Proposal, name_of
from ..proposals import in_turns
from ..racing import ROUNDS
from ..runner import Failure, Generation, Outcome, Timing
from ..subjects import Subject
from .cells import noisy_layouts, pattern, step_times
from .library import Library
from .sources import source
from .workshop import Job, Workshop, digest

MOST_CANDIDATES, MOST_BATCHES = 48, 8
# Batches compile side by side, but each makes the user's data again, one after the other. A layout
# takes longer to compile with each member, so wide records get more and smaller batches.
BATCH_MEMBERS, SMALLEST_BATCH, LARGEST_BATCH = 240, 3, 16


def batch_size(subject: Subject) -> int:
    members = sum(len(record.member_bytes) for record in subject.records)
    return max(SMALLEST_BATCH, min(LARGEST_BATCH, BATCH_MEMBERS // members))


def _batches(generation: Generation, size: int) -> list[Generation]:
    candidates = generation.candidates
    starts = range(0, len(candidates), size)
    return [replace(generation, candidates=candidates[i : i + size]) for i in starts]


class CompilingRunner:
    def __init__(self, shop: Workshop, library: Library, flags: Flags) -> None:
        self._shop, self._library, self._flags = shop, library, flags
        self._ready: list[Generation] = []

    @property
    def prepare_seconds(self) -> float:
        return self._shop.compile_seconds

    def layouts(self, subject: Subject, record: int, proposals: Sequence[Proposal]) -> list[Layout]:
        first_type = subject.records[0].cpp_type
        return self._library.describe(subject.workload, first_type, record, proposals)

    def estimate(self, subject: Subject, candidates: Sequence[Candidate]) -> list[float]:
        # The replay stops on the clock, and a resumed search must make the same picks.
        kept = self._shop.kept / f"{digest(subject.label, *map(name_of, candidates))}.costs"
        if not kept.exists():
            kept.write_text(json.dumps(self._library.replay(subject, candidates)), "utf-8")
        return list(json.loads(kept.read_bytes()))

    def generation_size(self, subject: Subject) -> int:
        size = batch_size(subject)
        return size * min(MOST_BATCHES, MOST_CANDIDATES // size)

    def _job(self, batch: Generation, racing: Sequence[Candidate], rounds: int) -> Job:
        subject = batch.subject
        selection = {
            "--benchmark_filter": pattern(subject, [batch.best, *racing], subject.routes, False),
            "--n": str(subject.fastest[0].n),
            "--benchmark_repetitions": str(rounds),
        }
        text = source({subject: [batch.best, *batch.candidates]}, subject.routes)
        return Job(text, tuple(Flags(self._flags | selection).words()))

    def prepare(self, generations: Sequence[Generation], deadline: float) -> Iterator[Outcome]:
        """A batch that does not compile is halved to find the cause."""
        # Each subject's most promising batch comes first.
        batches = list(
            in_turns(*(_batches(each, batch_size(each.subject)) for each in generations))
        )
        self._ready = []
        while batches:
            jobs = {batch: self._job(batch, batch.candidates, ROUNDS[0]) for batch in batches}
            in_time = self._shop.compile(list(jobs.values()), deadline)
            broken = [batch for batch in batches if not self._shop.can_run(jobs[batch])]
            self._ready += [batch for batch in batches if batch not in broken and batch.candidates]
            if not in_time:
                return
            if any(not batch.candidates for batch in broken):
                log = self._shop.compiler_log
                raise InputError(f"the file does not compile for a search; see {log}")
            # With no candidates, a batch shows whether the fault is theirs at all.
            batches = list(dict.fromkeys(replace(batch, candidates=()) for batch in broken))
            for batch in broken:
                if len(batch.candidates) == 1:
                    yield batch.subject, batch.candidates[0], Failure("it does not compile")
                else:
                    batches += _batches(batch, (len(batch.candidates) + 1) // 2)

    def _time(
        self, batch: Generation, racing: Sequence[Candidate], rounds: int, deadline: float
    ) -> Iterator[Outcome]:
        job = self._job(batch, racing, rounds)
        result = self._shop.measure(job, deadline)
        cells = result.cells if result else ()
        times, noisy = step_times(batch.subject, cells), noisy_layouts(cells)
        best = name_of(batch.best)
        untimed = f"its batch was not timed; see {self._shop.path_of(job).with_suffix('.log')}"
        for candidate in racing:
            name = name_of(candidate)
            if best in times and name in times:
                timing = Timing(times[name] / times[best], bool(noisy & {name, best}))
                yield batch.subject, candidate, timing
            else:
                messages = (cell.message for cell in cells if cell.layout == name and cell.message)
                yield batch.subject, candidate, Failure(next(messages, untimed))

    def measure(
        self, racing: Mapping[Subject, Collection[Candidate]], rounds: int, deadline: float
    ) -> Iterator[Outcome]:
        """Runs one program at a time, and none while a compiler does."""
        with suppress(OutOfTime):
            for batch in self._ready:
                if own := [c for c in batch.candidates if c in racing[batch.subject]]:
                    yield from self._time(batch, own, rounds, deadline)
