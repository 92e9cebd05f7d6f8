"""Reasons from the traced counts."""

from ...results.records import Cell
from ...results.traces import OPERATIONS, SECTOR_BYTES, Counts
from ...verdicts.traffic import WORTH_A_REASON, Bottleneck, bottleneck
from . import units

UNEXPLAINED = "the counts do not explain it"
SECTOR = {"sector": f"{SECTOR_BYTES} B, the least that a warp can load or store"}
# With fewer of its atomics in collision, a kernel has little to gain from combining them.
COLLIDING = 0.25

Names = tuple[str, str]


def _few(value: float) -> str:
    return f"{value:.0f}" if value >= 9.95 else f"{value:.1f}".removesuffix(".0")


def _sectors(found: Bottleneck, operation: str, names: Names) -> str:
    more, less = (counts.sectors_per_request(operation) for counts in (found.slow, found.fast))
    if not less or more < less * WORTH_A_REASON or _few(more) == _few(less):
        return ""
    return (
        f"each warp's {operation} touches {_few(more)} sectors in {names[0]} "
        f"and {_few(less)} in {names[1]}"
    )


def _requests(found: Bottleneck, operation: str, names: Names) -> str:
    more, less = found.slow.requests[operation], found.fast.requests[operation]
    if not less or more < less * WORTH_A_REASON:
        return ""
    return f"{names[0]} takes {units.factor(more / less)} as many {operation}s as {names[1]}"


def _dram(found: Bottleneck, slow: Cell, names: Names) -> str:
    more, less, used = found.slow.dram_bytes, found.fast.dram_bytes, slow.used_bytes or 0
    if slow.program or not 0 < slow.n <= used:
        return f"DRAM moves {units.size(more)} in {names[0]} and {units.size(less)} in {names[1]}"
    start = f"{names[0]} moves {more / slow.n:.0f} B per record"
    if less > used * WORTH_A_REASON:
        return f"{start}, and {names[1]} {less / slow.n:.0f} B"
    return f"{start} to use {used / slow.n:.0f}"


def _in_caches(found: Bottleneck, names: Names) -> str:
    extra = {name: found.slow.sectors[name] - found.fast.sectors[name] for name in OPERATIONS}
    if found.level == "l2":
        more, less = found.slow.l2_bytes, found.fast.l2_bytes
        # L1 serves many loads, but passes every store and atomic on.
        operation = max(("store", "atomic"), key=lambda name: extra[name])
        is_main = extra[operation] * SECTOR_BYTES > (more - less) / 2
        general = f"L2 serves {units.size(more)} in {names[0]} and {units.size(less)} in {names[1]}"
    else:
        operation = "atomic" if found.level == "atomics" else max(extra, key=lambda n: extra[n])
        is_main = True
        what = "sectors by atomics" if found.level == "atomics" else "cache lines"
        general = f"warps touch {units.factor(found.ratio)} the {what} in {names[0]}"
    specific = _sectors(found, operation, names) or _requests(found, operation, names)
    return specific if is_main and specific else general


def why(
    slow: Cell, fast: Cell, peers: list[Cell], names: Names | None = None, gain: float = 1
) -> str:
    """Empty where the counts do not explain the gap. `gain` is the one that the reader sees."""
    found = bottleneck(slow, fast, peers)
    if not found:
        return ""
    names = names or (slow.layout, fast.layout)
    partly = found.falls_short_of(max(gain, slow.time_ns / fast.time_ns))
    cause = _dram(found, slow, names) if found.level == "dram" else _in_caches(found, names)
    return "partly, " * partly + cause


def summary(name: str, counts: Counts) -> str:
    touched = [
        f"{operation} {_few(counts.sectors_per_request(operation))}"
        for operation in OPERATIONS
        if counts.requests[operation]
    ]
    return (
        f"Traced, {name}: L2 serves {units.size(counts.l2_bytes)} and DRAM moves "
        f"{units.size(counts.dram_bytes)}. Sectors for each warp's {units.listed(touched)}."
    )


def collisions(counts: Counts) -> str:
    if not counts.atomics or counts.atomics_same_address < COLLIDING * counts.atomics:
        return ""
    return (
        f"{counts.atomics_same_address / counts.atomics:.0%} of the atomics collide within their "
        "warp, in any layout: sum in the warp first"
    )
