"""All that the strategy of a search asks of the kernels that it tunes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from .layouts import Candidate, Layout, Proposal
from .subjects import Subject


@dataclass(frozen=True)
class Generation:
    """New candidates for one subject, the most promising first, and the best one so far."""

    subject: Subject
    best: Candidate
    candidates: tuple[Candidate, ...]


@dataclass(frozen=True)
class Timing:
    # The candidate's time over that of the best so far, from rounds that both had.
    ratio: float
    # Whether the two times are too noisy to show the smallest gap that counts.
    needs_more_rounds: bool


@dataclass(frozen=True)
class Failure:
    """The candidate does not compile, fails its check, or could not be timed."""

    message: str


Outcome = tuple[Subject, Candidate, Timing | Failure]


class Runner(Protocol):
    """Deadlines are by `time.monotonic`. What is not done by then has no outcome."""

    @property
    def prepare_seconds(self) -> float:
        """The longest that one batch of candidates has taken to prepare; 0 before the first."""

    def layouts(self, subject: Subject, record: int, proposals: Sequence[Proposal]) -> list[Layout]:
        """For the record type at that position."""

    def estimate(self, subject: Subject, candidates: Sequence[Candidate]) -> list[float]:
        """What the traced accesses would cost, for as many of the first as it has time for."""

    def generation_size(self, subject: Subject) -> int: ...

    def prepare(self, generations: Sequence[Generation], deadline: float) -> Iterator[Outcome]:
        """Makes them ready for `measure`, and gives the failures."""

    def measure(
        self, racing: Mapping[Subject, Collection[Candidate]], rounds: int, deadline: float
    ) -> Iterator[Outcome]:
        """Checks and times those of the candidates that the last `prepare` made ready."""
