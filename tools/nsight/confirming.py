"""Whether Nsight Compute's counters bear out the cause that the report gives for a gap."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from layoutbench.report.words import terms
from layoutbench.results.selecting import grouped
from layoutbench.verdicts.causes import Mechanism
from layoutbench.verdicts.gaps import Gap, gaps
from layoutbench.verdicts.judging import Verdicts
from layoutbench.verdicts.traffic import Bottleneck, Resource, bottleneck

from .compute import read_launches

LARGE_GAP = 1.1
# These are the check's own, so that a looser rule in the report does not loosen the check.
RATIO_TOLERANCE, LEAST_RATIO, BUSY_PERCENT = 1.25, 1.05, 40.0

DURATION = "gpu__time_duration.sum"
L1 = "l1tex__t_sectors_pipe_lsu_mem_global_op_{}.sum"
REQUESTS = "l1tex__t_requests_pipe_lsu_mem_global_op_{}.sum"
TRAFFIC = {
    "l1": [L1.format(operation) for operation in ("ld", "st", "atom", "red")],
    "l2": ["lts__t_sectors_srcunit_tex.sum"],
    "dram": ["dram__bytes_read.sum", "dram__bytes_write.sum"],
    "atomics": [L1.format(operation) for operation in ("atom", "red")],
    "accesses": [REQUESTS.format(operation) for operation in ("ld", "st")],
}
THROUGHPUT = {
    level: f"{unit}__throughput.avg.pct_of_peak_sustained_elapsed"
    for level, unit in (("l1", "l1tex"), ("l2", "lts"), ("dram", "dram"))
}
METRICS = {
    DURATION: "ns",
    **dict.fromkeys(TRAFFIC["l1"] + TRAFFIC["l2"], "sector"),
    **dict.fromkeys(TRAFFIC["dram"], "byte"),
    **dict.fromkeys(TRAFFIC["accesses"], ""),
    **dict.fromkeys(THROUGHPUT.values(), "%"),
}

Counters = Mapping[str, float]


@dataclass(frozen=True)
class Claim:
    title: str
    gap: Gap
    cause: Bottleneck | None


def _is_compiled(gap: Gap) -> bool:
    """No counter that is read here bears on these, so they count as misses."""
    compiled = Mechanism.STACK, Mechanism.REGISTERS, Mechanism.OCCUPANCY
    return gap.reason is not None and gap.reason.mechanism in compiled


def claims(verdicts: Verdicts) -> list[Claim]:
    return [
        Claim(
            terms.title(advice),
            gap,
            None if _is_compiled(gap) else bottleneck(*gap.pair, advice.peers),
        )
        for advice in verdicts.advice
        for gap in gaps(advice)
        if gap.ratio > LARGE_GAP
    ]


def read_counters(logs: Iterable[Path]) -> dict[str, Counters]:
    """By benchmark. The launches of a step are summed, and their shares of a peak averaged."""
    found: dict[str, Counters] = {}
    for log in logs:
        for name, own in grouped(read_launches(log, METRICS), lambda one: one.benchmark).items():
            launches = [launch.counters for launch in own]
            sums = {metric: sum(each[metric] for each in launches) for metric in METRICS}
            for metric in THROUGHPUT.values():
                busy = sum(each[metric] * each[DURATION] for each in launches)
                sums[metric] = busy / sums[DURATION]
            found[name] = sums
    return found


def counted_ratio(level: Resource, slow: Counters, fast: Counters) -> float:
    more, less = (sum(counters[metric] for metric in TRAFFIC[level]) for counters in (slow, fast))
    return more / less if less else float("inf")


def busy_percent(level: Resource, counters: Counters) -> float:
    """Atomics are carried out in L2, and every access passes L1."""
    return counters[THROUGHPUT[{"atomics": "l2", "accesses": "l1"}.get(level, level)]]


def objection(claim: Claim, profiled: Mapping[str, Counters]) -> str:
    """Empty if the counters confirm the cause."""
    if not claim.cause:
        return "the cause is not traffic" if _is_compiled(claim.gap) else "no cause is given"
    if any(cell.name not in profiled for cell in claim.gap.pair):
        return "not profiled"
    slow, fast = (profiled[cell.name] for cell in claim.gap.pair)
    level, stated = claim.cause.level, claim.cause.ratio
    counted = counted_ratio(level, slow, fast)
    if slow[DURATION] < fast[DURATION] * LEAST_RATIO:
        return "the gap is gone under the profiler"
    if counted < LEAST_RATIO or max(counted / stated, stated / counted) > RATIO_TOLERANCE:
        return "the counters give another ratio"
    return "" if busy_percent(level, slow) >= BUSY_PERCENT else "that level is not busy"
