"""Whether the traced counts of two layouts account for the gap between their times."""

from dataclasses import dataclass

from ..results.records import BASELINES, Cell
from ..results.traces import Counts

# A smaller gap needs no reason, and a smaller difference in counts is none.
WORTH_A_REASON = 1.05
# A level can bound a kernel only if its traffic, at the peak rate, takes this share of the time.
BUSY = 0.4
# Atomics have no known peak rate. They can bound a kernel if this share of its sectors is theirs.
MANY_ATOMICS = 0.25
# A gain this much larger than the ratio of the counts has another cause too.
PARTLY = 1.2


@dataclass(frozen=True)
class Bottleneck:
    # l1, l2, dram or atomics.
    level: str
    slow: Counts
    fast: Counts
    # The slower layout's traffic at that level over the faster one's.
    ratio: float

    def falls_short_of(self, gain: float) -> bool:
        return gain > self.ratio * PARTLY


def has_counts(*cells: Cell) -> bool:
    return all(cell.counts for cell in cells)


def _scalar_time_ns(cell: Cell, peers: list[Cell]) -> float | None:
    if cell.path in (BASELINES["path"], ""):
        return cell.time_ns
    wanted = cell.identity(path=BASELINES["path"])
    alike = (peer for peer in peers if peer.group == cell.group and peer.is_choice)
    return next((p.time_ns for p in alike if p.measured and p.identity() == wanted), None)


def _scalar_path_has_the_gap(slow: Cell, fast: Cell, peers: list[Cell]) -> bool:
    """Only DRAM's counts hold for a tuned loop, unless tuning neither made nor closed the gap."""
    slow_ns, fast_ns = _scalar_time_ns(slow, peers), _scalar_time_ns(fast, peers)
    if not slow_ns or not fast_ns:
        return False
    untouched = max(slow_ns / slow.time_ns, slow.time_ns / slow_ns) < WORTH_A_REASON
    return untouched and (slow_ns / fast_ns) ** 2 >= slow.time_ns / fast.time_ns


def _relieved(level: str, more: Counts, less: Counts, slow_ns: float, gap: float) -> float:
    """The ratio of the traffic at that level, if it can account for the gap; else 0."""
    if level == "atomics":
        ours, theirs = more.sectors["atomic"], less.sectors["atomic"]
        busy, least = ours >= MANY_ATOMICS * sum(more.sectors.values()), gap / PARTLY
    else:
        ours, theirs = more.busy_ns[level], less.busy_ns[level]
        # It must make up a third of the gap, on the scale of factors.
        busy, least = ours >= BUSY * slow_ns, gap ** (1 / 3)
    ratio = ours / theirs if theirs else 0
    return ratio if busy and ratio >= max(WORTH_A_REASON, least) else 0


def bottleneck(slow: Cell, fast: Cell, peers: list[Cell]) -> Bottleneck | None:
    """A busy level of the slower cell that the faster one relieves enough, if there is one."""
    more, less, gap = slow.counts, fast.counts, slow.time_ns / fast.time_ns
    if not more or not less or gap < WORTH_A_REASON:
        return None
    scalar, cold = _scalar_path_has_the_gap(slow, fast, peers), slow.cache == "cold"
    # The counts for L2 are the roughest, so it comes last.
    levels = [*sorted(("l1", "dram"), key=lambda level: -more.busy_ns[level]), "atomics", "l2"]
    found = [
        Bottleneck(level, more, less, ratio)
        for level in levels
        if (cold if level == "dram" else scalar)
        if (ratio := _relieved(level, more, less, slow.time_ns, gap))
    ]
    return min(found, key=lambda each: each.falls_short_of(gap), default=None)
