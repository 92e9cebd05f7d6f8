"""The ranker. The advice and every other ranking come from `rank`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from .choices import Choice, effort
from .stats import CLOSE_GAP, SMALLEST_GAP, Comparison, compare, is_close

# A gain counts only if it is this many times the gap of a control that differs beside it.
CONTROL_MARGIN = 2.0
# Rounds count as disturbed where their mean ratio is this far from the ratio of their medians.
DISTURBED_GAP = 0.1


@dataclass(frozen=True)
class Margins:
    """What a gap must exceed to count."""

    # The intervals hold for this many comparisons at once.
    comparisons: int = 1
    floor: float = SMALLEST_GAP
    # By how much a control beside the choices differs.
    control_gap: float = 0.0

    def among(self, count: int) -> "Margins":
        """For the fastest of `count` choices against each of the others."""
        return replace(self, comparisons=max(1, count - 1))

    def between(self, a: Choice, b: Choice) -> Comparison:
        return compare(a.total, b.total, self.comparisons, self.floor)

    def gain(self, before: Choice, after: Choice) -> Comparison:
        """Stricter than `between`, since a user will act on it."""
        least = max(self.floor, CONTROL_MARGIN * self.control_gap)
        return compare(before.total, after.total, self.comparisons, least)


@dataclass(frozen=True, eq=False)
class Ranking:
    # In the order of the file.
    choices: Sequence[Choice]
    # What the user has, if it is among them.
    baseline: Choice | None
    margins: Margins
    # Those that a faster one measurably beats, the slowest last.
    beaten: list[Choice]
    # Those that tie with the fastest, in the order of the work that they ask of the user.
    tied: list[Choice]
    leader: Choice

    @cached_property
    def by_time(self) -> list[Choice]:
        return _by_time(self.choices)

    @property
    def unbeaten(self) -> list[Choice]:
        """Unlike `tied`, these include slower ones that only their noise keeps unbeaten."""
        return [choice for choice in self.by_time if choice not in self.beaten]

    @property
    def rival(self) -> Choice | None:
        """What the leader's lead is stated against: the baseline if it lost, else the slowest."""
        slowest = self.beaten[-1] if self.beaten else None
        return self.baseline if self.baseline in self.beaten else slowest

    @cached_property
    def gain(self) -> Comparison | None:
        """The baseline's time over the leader's."""
        return self.margins.gain(self.baseline, self.leader) if self.baseline else None

    @cached_property
    def too_noisy(self) -> bool:
        """Whether the rounds fail to show that the leader is worth taking, or keeping."""
        if not self.baseline or self.leader == self.baseline:
            return self.margins.control_gap > CLOSE_GAP
        return all(self.margins.gain(self.baseline, c).outcome != "slower" for c in self.tied)


def _by_time(choices: Sequence[Choice]) -> list[Choice]:
    """By the median round, which disturbed rounds do not move."""
    return sorted(choices, key=lambda choice: choice.time_ns)


def _beaten(by_time: list[Choice], margins: Margins) -> list[Choice]:
    def beats(faster: Choice, slower: Choice) -> bool:
        is_ahead = faster.time_ns < slower.time_ns
        return is_ahead and margins.between(slower, faster).outcome == "slower"

    return [c for place, c in enumerate(by_time) if any(beats(o, c) for o in by_time[:place])]


def _is_steady(choice: Choice, baseline: Choice, margins: Margins) -> bool:
    """A choice whose own rounds were disturbed would misstate the gain."""
    gain = margins.gain(baseline, choice)
    disagreement = gain.ratio.scaled(choice.time_ns / baseline.time_ns).gap
    return choice == baseline or gain.outcome == "slower" or disagreement < DISTURBED_GAP


def rank(
    choices: Sequence[Choice],
    baseline: Choice | None,
    margins: Margins,
    preferred: Choice | None = None,
) -> Ranking:
    """The leader is the choice that asks least of the user, among those that tie with the fastest.

    A tie is close to the fastest, so ties cannot form a chain. It is also faster than every beaten
    choice, or noisy rounds would be an advantage. `preferred` leads if it is one of the ties.
    """
    by_time = _by_time(choices)
    beaten = _beaten(by_time, margins)
    limit_ns = beaten[0].time_ns if beaten else inf
    close = (c for c in choices if c.time_ns < limit_ns and is_close(c.total, by_time[0].total))
    tied = sorted(close, key=lambda choice: effort(choice, baseline))
    steady = (c for c in tied if not baseline or _is_steady(c, baseline, margins))
    leader = preferred if preferred and preferred in tied else next(steady, tied[0])
    return Ranking(choices, baseline, margins, beaten, tied, leader)
