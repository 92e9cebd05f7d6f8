"""Why one choice is slower than another: from a trace, the byte model or the compiled kernel."""

from dataclasses import replace

from ..results.records import Cell, Dimension
from ..results.traces import Compiled
from .causes import Fact, Mechanism, Note, Reason
from .choices import Choice, main_cells, short_name
from .excess import has_excess
from .stats import is_noticeable
from .traffic import PARTLY, bottleneck, fits_l2_warm, modelled_reason, traced_reason

# These routes keep the parameters in a constant bank, which serves one address at a time.
CONSTANT_BANK = frozenset({"argument", "grid_constant", "constant"})
# Reads of one address by all threads cost at most a fifth more on one route than on another.
SERIAL_READS = 1.5
# An occupancy below this share of the other kernel's can explain a gap.
LOWER_OCCUPANCY = 0.9
# A launch alone takes 3 to 6 us between two events.
LAUNCH_BOUND_NS = 10_000
# Share of the copy rate, in moved bytes, from which memory counts as the bound.
BANDWIDTH_BOUND = 0.7


def _compiled(cell: Cell) -> Compiled | None:
    if cell.is_program and cell.trace:
        return cell.trace.compiled.get(cell.layout)
    return Compiled(cell.registers or 0, cell.local_bytes or 0, cell.occupancy or 0)


def _stack(slow: Cell, fast: Cell) -> Reason | None:
    more, less = _compiled(slow), _compiled(fast)
    if more and less and more.local_bytes > less.local_bytes:
        return Reason(Mechanism.STACK, more.local_bytes, less.local_bytes)
    return None


def _occupancy(slow: Cell, fast: Cell) -> Reason | None:
    """It slows a kernel at most as much as it falls, so a larger gap has another cause."""
    more, less = _compiled(slow), _compiled(fast)
    if not more or not less or not 0 < more.occupancy < less.occupancy * LOWER_OCCUPANCY:
        return None
    if slow.time_ns / fast.time_ns > less.occupancy / more.occupancy * PARTLY:
        return None
    if more.registers > less.registers > 0:
        return Reason(Mechanism.REGISTERS, more.registers, less.registers)
    return Reason(Mechanism.OCCUPANCY)


def _resources(slow: Cell, fast: Cell) -> Reason | None:
    return _stack(slow, fast) or _occupancy(slow, fast)


def _differing(slow: Cell, fast: Cell) -> dict[str, tuple[str, str]]:
    """The two layouts of each record type that has two."""
    layouts = zip(slow.record_names, slow.layouts, fast.layouts, strict=False)
    return {name: (one, other) for name, one, other in layouts if one != other}


def _of_layouts(slow: Cell, fast: Cell, peers: list[Cell], gain: float) -> Reason | None:
    if has_excess(slow, _differing(slow, fast)):
        # The counts are those of the port's extra accesses, which `aos` does not make.
        return None
    if slow.counts and fast.counts:
        found = bottleneck(slow, fast, peers)
        if not found:
            return _resources(slow, fast)
        # The counts for L2 can be several times too high, while the registers are exact.
        is_in_doubt = found.level == "l2" and found.slow.busy_ns["l2"] < slow.time_ns
        lower_occupancy = _occupancy(slow, fast) if is_in_doubt else None
        return lower_occupancy or traced_reason(slow, found, gain)
    return modelled_reason(slow, fast, gain) or _resources(slow, fast)


def _of_routes(slow: Cell, fast: Cell) -> Reason | None:
    leaves_bank = slow.route in CONSTANT_BANK and fast.route not in CONSTANT_BANK
    if leaves_bank and slow.time_ns > fast.time_ns * SERIAL_READS:
        return _stack(slow, fast) or Reason(Mechanism.SERIAL_READS)
    return _resources(slow, fast)


def _of_paths(slow: Cell, fast: Cell) -> Reason | None:
    if fast.path == "tuned" and fast.loop:
        return Reason(Mechanism.LOOP, detail=fast.loop)
    return _resources(slow, fast)


def _layout_names(slow: Cell, fast: Cell) -> tuple[str, str]:
    """Those of the types that differ. A name is empty if they have several layouts."""
    pairs = _differing(slow, fast).values()
    names = [{pair[side] for pair in pairs} for side in (0, 1)]
    one, other = (short_name(fast.subject, min(own)) if len(own) == 1 else "" for own in names)
    return one, other


def why_slower(
    dimension: Dimension,
    rival: Choice,
    winner: Choice,
    peers: list[Cell],
    baseline: Choice | None = None,
) -> Reason | None:
    """None for a small gap, and where the result holds no evidence.

    With `baseline`, the reason is held to the gain over that, which is the one the reader sees.
    """
    if not is_noticeable(rival.time_ns / winner.time_ns):
        return None
    slow, fast = main_cells(rival, winner, dimension)
    today = baseline.cells[winner.cells.index(fast)] if baseline else slow
    names = slow.key(dimension), fast.key(dimension)
    if dimension == "layout":
        gain = max(today.time_ns, slow.time_ns) / fast.time_ns
        found, names = _of_layouts(slow, fast, peers, gain), _layout_names(slow, fast)
    elif dimension == "route":
        found = _of_routes(slow, fast)
    else:
        found = _of_paths(slow, fast)
    kernel = fast.kernel if len(winner.cells) > 1 else ""
    return found and replace(found, slow=names[0], fast=names[1], kernel=kernel)


def is_mostly_launch(cell: Cell) -> bool:
    return cell.run.backend != "host" and cell.time_ns < LAUNCH_BOUND_NS


def bound(cell: Cell) -> Note | None:
    """What limits a kernel, if its row can tell."""
    if is_mostly_launch(cell):
        return Note(Fact.BOUND_BY_LAUNCH)
    if cell.items_per_second:
        return Note(Fact.BOUND_BY_PAIRS)
    if fits_l2_warm(cell):
        return Note(Fact.BOUND_BY_L2)
    moved_bytes = cell.counts.dram_bytes if cell.counts else cell.moved_bytes
    if not moved_bytes or not cell.ceiling or "above_pin_rate" in cell.flags:
        return None
    share = moved_bytes / cell.time_ns * 1e9 / cell.ceiling
    return Note(Fact.BOUND_BY_DRAM if share >= BANDWIDTH_BOUND else Fact.NOT_BOUND_BY_DRAM)
