"""Whether the memory traffic of two layouts, traced or modelled, accounts for their times."""

from dataclasses import dataclass, replace
from typing import Literal

from ..results.records import BASELINES, Cell
from ..results.traces import OPERATIONS, SECTOR_BYTES, Counts, Level, Operation
from .causes import Mechanism, Reason
from .stats import is_noticeable

# A level can bound a kernel only if its traffic, at the peak rate, takes this share of the time.
BUSY = 0.4
# Atomics have no known peak rate. They can bound a kernel if this share of its sectors is theirs.
MANY_ATOMICS = 0.25
# A gain this much larger than the ratio of the traffic has another cause too.
PARTLY = 1.2
# On the scale of factors, a ratio of traffic and the gap that it explains are within this power.
SAME_SCALE = 3
# Sectors for each request are given to two digits, which a smaller ratio may not show.
LEAST_SECTOR_RATIO = 1.1

Limited = Level | Literal["atomics"]
Resource = Limited | Literal["accesses"]


@dataclass(frozen=True)
class Bottleneck:
    level: Resource
    slow: Counts
    fast: Counts
    # The slower layout's traffic at that level over the faster one's.
    ratio: float

    def falls_short_of(self, gain: float) -> bool:
        return gain > self.ratio * PARTLY


def fits_l2_warm(cell: Cell) -> bool:
    return cell.cache == "warm" and 0 < (cell.footprint_bytes or 0) <= (cell.run.l2_bytes or 0)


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
    is_tuning_felt = is_noticeable(max(slow_ns / slow.time_ns, slow.time_ns / slow_ns))
    has_half_the_gap = (slow_ns / fast_ns) ** 2 >= slow.time_ns / fast.time_ns
    return has_half_the_gap and not is_tuning_felt


def _relieved(level: Limited, more: Counts, less: Counts, slow_ns: float, gap: float) -> float:
    """The ratio of the traffic at that level, if it can account for the gap; else 0."""
    if level == "atomics":
        ours, theirs = more.sectors["atomic"], less.sectors["atomic"]
        busy, least = ours >= MANY_ATOMICS * sum(more.sectors.values()), gap / PARTLY
    else:
        ours, theirs = more.busy_ns[level], less.busy_ns[level]
        busy, least = ours >= BUSY * slow_ns, gap ** (1 / SAME_SCALE)
    ratio = ours / theirs if theirs else 0
    return ratio if busy and is_noticeable(ratio) and ratio >= least else 0


def _in_accesses(more: Counts, less: Counts, gap: float) -> Bottleneck | None:
    """No peak rate is known for instructions, so their ratio must account for the whole gap."""
    ours, theirs = (counts.requests["load"] + counts.requests["store"] for counts in (more, less))
    return Bottleneck("accesses", more, less, ours / theirs) if ours >= gap * theirs > 0 else None


def bottleneck(slow: Cell, fast: Cell, peers: list[Cell]) -> Bottleneck | None:
    """A busy level of the slower cell that the faster one relieves enough, if there is one."""
    more, less, gap = slow.counts, fast.counts, slow.time_ns / fast.time_ns
    if not more or not less or not is_noticeable(gap):
        return None
    scalar, cold = _scalar_path_has_the_gap(slow, fast, peers), slow.cache == "cold"
    levels: list[Limited]
    levels = ["l1", "dram"] if more.busy_ns["l1"] >= more.busy_ns["dram"] else ["dram", "l1"]
    # The counts for L2 are the roughest, so it comes last.
    levels += ["atomics", "l2"]
    found = [
        Bottleneck(level, more, less, ratio)
        for level in levels
        if (cold if level == "dram" else scalar)
        if (ratio := _relieved(level, more, less, slow.time_ns, gap))
    ]
    if found:
        return min(found, key=lambda each: each.falls_short_of(gap))
    return _in_accesses(more, less, gap) if scalar else None


def _in_dram(slow: Cell, more: float, less: float) -> Reason:
    """By record, where `n` counts the records and each of them is used."""
    used = slow.used_bytes or 0
    if slow.is_program or not 0 < slow.n <= used:
        return Reason(Mechanism.DRAM_BYTES, more, less)
    if is_noticeable(less / used):
        return Reason(Mechanism.BYTES_PER_RECORD, more / slow.n, less / slow.n)
    return Reason(Mechanism.UNUSED_BYTES, more / slow.n, used / slow.n)


def _of_operation(found: Bottleneck, operation: Operation) -> Reason | None:
    more, less = (counts.sectors_per_request(operation) for counts in (found.slow, found.fast))
    if less and more >= less * LEAST_SECTOR_RATIO:
        return Reason(Mechanism.SECTORS, more, less, operation)
    more, less = found.slow.requests[operation], found.fast.requests[operation]
    if less and is_noticeable(more / less):
        return Reason(Mechanism.REQUESTS, more, less, operation)
    return None


def _in_caches(found: Bottleneck) -> Reason:
    extra = {name: found.slow.sectors[name] - found.fast.sectors[name] for name in OPERATIONS}
    if found.level == "atomics":
        return _of_operation(found, "atomic") or Reason(Mechanism.ATOMIC_SECTORS, found.ratio)
    if found.level == "l1":
        operation = max(extra, key=lambda name: extra[name])
        return _of_operation(found, operation) or Reason(Mechanism.CACHE_LINES, found.ratio)
    more, less = found.slow.l2_bytes, found.fast.l2_bytes
    # L1 serves many loads, but passes every store and atomic on.
    operation = "store" if extra["store"] >= extra["atomic"] else "atomic"
    is_most_of_it = extra[operation] * SECTOR_BYTES > (more - less) / 2
    specific = _of_operation(found, operation) if is_most_of_it else None
    return specific or Reason(Mechanism.L2_BYTES, more, less)


def _more_accesses(found: Bottleneck) -> Reason:
    """Of the loads or the stores, whichever differ more; of both, if the faster lacks those."""
    more, less = found.slow.requests, found.fast.requests
    name: Operation = (
        "load" if more["load"] - less["load"] >= more["store"] - less["store"] else "store"
    )
    if not less[name]:
        return Reason(Mechanism.REQUESTS, found.ratio, detail="loads and store")
    return Reason(Mechanism.REQUESTS, more[name], less[name], name)


def traced_reason(slow: Cell, found: Bottleneck, gain: float) -> Reason:
    if found.level == "dram":
        reason = _in_dram(slow, found.slow.dram_bytes, found.fast.dram_bytes)
    elif found.level == "accesses":
        reason = _more_accesses(found)
    else:
        reason = _in_caches(found)
    return replace(reason, partly=found.falls_short_of(gain))


def modelled_reason(slow: Cell, fast: Cell, gain: float) -> Reason | None:
    more, less = slow.moved_bytes, fast.moved_bytes
    is_in_doubt = "above_pin_rate" in slow.flags | fast.flags
    if not more or not less or is_in_doubt or slow.items_per_second or fits_l2_warm(slow):
        return None
    # Bytes that predict a far larger gap than there is are not what bounds the kernel.
    ratio, gap = more / less, slow.time_ns / fast.time_ns
    if not is_noticeable(ratio) or ratio ** (1 / SAME_SCALE) > gap:
        return None
    return replace(_in_dram(slow, more, less), partly=gain > ratio * PARTLY)
