"""Why one kernel is slower than another, from the byte model and the compiled code."""

import math
from dataclasses import dataclass

from ...results.records import Cell
from ...verdicts.traffic import WORTH_A_REASON
from . import counts, units

# Share of the copy ceiling, in moved bytes, from which memory counts as the bound.
BANDWIDTH_BOUND = 0.7
# A launch alone takes 3 to 6 us between two events.
LAUNCH_BOUND_NS = 10_000
MODEL_TOLERANCE = 0.1


@dataclass(frozen=True)
class Reason:
    explained: bool
    text: str


def _fits_l2(cell: Cell) -> bool:
    return bool(cell.footprint_bytes and cell.footprint_bytes <= (cell.run.l2_bytes or 0))


def served_by_cache(cell: Cell) -> bool:
    return _fits_l2(cell) and cell.cache == "warm"


def _traffic_share(cell: Cell) -> float | None:
    moved_bytes = cell.counts.dram_bytes if cell.counts else cell.moved_bytes
    if not moved_bytes or not cell.ceiling or "above_pin_rate" in cell.flags:
        return None
    return moved_bytes / cell.time_ns * 1e9 / cell.ceiling


def bound(cell: Cell) -> str:
    """What limits a kernel, as far as its row can tell."""
    share = _traffic_share(cell)
    if cell.run.backend != "host" and cell.time_ns < LAUNCH_BOUND_NS:
        return "bound by launch latency"
    if cell.items_per_second:
        return "bound by work on pairs, not by memory traffic"
    if served_by_cache(cell):
        return "served by L2, which its data fits"
    if share is None:
        return "bound by something that this file does not show"
    fits = ", though its data fits L2" if _fits_l2(cell) else ""
    if share >= BANDWIDTH_BOUND:
        return f"bound by memory bandwidth{fits}"
    return f"not bound by bandwidth (its traffic is {share:.0%} of the ceiling)"


def _traffic(cell: Cell) -> str:
    moved, useful = cell.moved_bytes or 0, cell.useful_bytes or 0
    if cell.n and useful >= cell.n:
        return f"{units.digits(moved / cell.n)} B per record to use {units.digits(useful / cell.n)}"
    return f"{units.size(moved)} to use {units.size(useful)}"


def resources(slow: Cell, fast: Cell) -> str:
    """What the compiled kernel of `slow` has against it."""
    found = []
    if (slow.local_bytes or 0) > (fast.local_bytes or 0):
        found.append(
            f"{slow.local_bytes:.0f} B of local memory against {fast.local_bytes or 0:.0f}"
        )
    if slow.occupancy and fast.occupancy and slow.occupancy < fast.occupancy * 0.9:
        found.append(f"occupancy {slow.occupancy:.0%} against {fast.occupancy:.0%}")
        if slow.registers and fast.registers and slow.registers > fast.registers:
            found.append(f"{slow.registers:.0f} registers against {fast.registers:.0f}")
    if slow.loop != fast.loop and slow.loop and fast.loop:
        found.append(f"the {slow.loop} loop against {fast.loop}")
    return units.listed(found)


def explain_by_counts(slow: Cell, fast: Cell, peers: list[Cell]) -> Reason | None:
    if slow.time_ns < fast.time_ns * WORTH_A_REASON:
        return None
    if found := counts.why(slow, fast, peers):
        return Reason(True, f"{found}.")
    against = resources(slow, fast)
    rest = f"{slow.layout} is {bound(slow)}" + f", and has {against}" * bool(against)
    return Reason(False, f"{counts.UNEXPLAINED}; {rest}.")


def explain(slow: Cell, fast: Cell) -> Reason:
    """The model explains a gap only if traffic limits the slower layout and predicts the ratio."""
    name = slow.layout
    against = resources(slow, fast)
    rest = f"{name} is {bound(slow)}" + (f", and has {against}." if against else ".")
    if "above_pin_rate" in slow.flags | fast.flags:
        return Reason(False, "the bytes moved are in doubt, since a rate passes the memory's peak.")
    if not slow.moved_bytes or not fast.moved_bytes:
        return Reason(False, f"the file has no byte model for this gap; {rest}")
    measured, modelled = slow.time_ns / fast.time_ns, slow.moved_bytes / fast.moved_bytes
    traffic = f"{name} moves {_traffic(slow)}"
    miss = abs(math.log(measured / modelled))
    close = miss <= min(math.log1p(MODEL_TOLERANCE), math.log(measured) / 2)
    if close and not served_by_cache(slow) and not slow.items_per_second:
        wasteful = fast.moved_bytes > (fast.useful_bytes or 0) * 1.05
        other = f", {fast.layout} {_traffic(fast)}" if wasteful else ""
        return Reason(True, f"{traffic}{other}; it is {bound(slow)}.")
    if abs(modelled - 1) < 0.01:
        return Reason(False, f"both move the same bytes, so the model does not explain it; {rest}")
    return Reason(
        False,
        f"{traffic}, which predicts {modelled:.2f}x, so the model does not explain the size of "
        f"this gap; {rest}",
    )
