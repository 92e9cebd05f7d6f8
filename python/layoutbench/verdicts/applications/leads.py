"""The one rule that says whether a candidate is faster than another."""

from dataclasses import dataclass
from enum import Enum, auto

from ..stats import CLOSE_GAP, Interval, compare
from .candidates import Candidate, with_errors

# A kernel that could not be measured is taken to become this many times slower.
FEARED_SLOWDOWN = 4


class Doubt(Enum):
    """Why a lead does not count."""

    SMALL = auto()
    NOISE = auto()
    CONTROL = auto()
    CLOCK = auto()
    OCCUPANCY = auto()
    UNMEASURED_KERNEL = auto()


@dataclass(frozen=True)
class Lead:
    """By how much one candidate is ahead of another. All of it is in seconds."""

    own_seconds: float
    gap: Interval
    # Both are summed over the kernels in which the two differ, so that none cancels another's.
    # Rewriting costs two rewritten kernels alike, so a penalty counts where only one of them is.
    penalty: float
    resolution: float

    def doubt(self, handicap: float = 0.0) -> Doubt | None:
        gap = self.gap.value - handicap
        if gap < CLOSE_GAP * (self.own_seconds + handicap):
            return Doubt.SMALL
        if gap <= self.penalty:
            return Doubt.CONTROL
        if gap <= self.resolution:
            return Doubt.CLOCK
        return None if self.gap.low > handicap else Doubt.NOISE


def lead(ahead: Candidate, behind: Candidate) -> Lead:
    """Rows that both share add no error, and those that differ are compared round by round."""
    parts, penalty, resolution = [], 0.0, 0.0
    for kernel, either in {**behind.replays, **ahead.replays}.items():
        fast, slow = (
            each.replays[kernel].cell if kernel in each.replays else either.reference
            for each in (ahead, behind)
        )
        if fast is slow:
            continue
        seconds = behind.replays[kernel].seconds if kernel in behind.replays else kernel.seconds
        parts.append(compare(fast, slow, either.comparisons).ratio.scaled(seconds))
        if either.reference in (fast, slow):
            penalty += kernel.seconds * either.penalty
        tick_ns = max(fast.resolution_ns, slow.resolution_ns)
        resolution += kernel.seconds * tick_ns / either.original.time_ns
    conversions = {**behind.conversions, **ahead.conversions}
    parts += [conversions[key] for key in ahead.conversions.keys() ^ behind.conversions.keys()]
    own, other = with_errors(ahead.time.value, parts), behind.time.value
    gap = Interval(other - own.value, other - own.high, other - own.low)
    return Lead(own.value, gap, penalty, resolution)


def doubt_in(candidate: Candidate, today: Candidate) -> Doubt | None:
    """None if it is worth taking, even should each kernel that was not measured lose by it."""
    found = lead(candidate, today)
    feared = (FEARED_SLOWDOWN - 1) * sum(kernel.seconds for kernel in candidate.unmeasured)
    unsure = sum(r.saved_seconds for r in candidate.replays.values() if r.may_gain_by_occupancy)
    if doubt := found.doubt():
        return doubt
    if unsure >= CLOSE_GAP * candidate.time.value or found.doubt(unsure):
        return Doubt.OCCUPANCY
    return Doubt.UNMEASURED_KERNEL if found.doubt(unsure + feared) else None


def is_within_control(candidate: Candidate) -> bool:
    """Whether rewriting its kernels to the same layout changes their time as much as it does."""
    deviation = sum(r.kernel.seconds * r.deviation for r in candidate.replays.values())
    return abs(candidate.time.value - candidate.application.selected_seconds) <= deviation
