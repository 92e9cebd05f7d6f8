"""Why the advised choice wins, in a few words, from what the rows hold."""

from ...results.records import Cell, Variant
from ...verdicts.advice import Advice
from ...verdicts.choices import Choice, quickest
from ...verdicts.gaps import main_cells
from ...verdicts.judging import Workload
from ...verdicts.traffic import PARTLY, has_counts
from . import counts, programs, terms, units
from .reasons import LAUNCH_BOUND_NS, served_by_cache

# These routes keep the parameters in a constant bank, which serves one address at a time.
CONSTANT_BANK = frozenset({"argument", "grid_constant", "constant"})
# Reads of one address by all threads cost at most a fifth more on one route than on another.
SERIAL_READS = 1.5
# Smaller shares of a gain, and smaller differences in bytes, are left to the details.
WORTH_SAYING = 1.05
# A gain that a user would want to hear of: one within aos, or one that noise could hide.
NOTABLE_GAIN = 1.1
LOOPS = {
    "vector": "each thread loads several records at once",
    "staged": "whole records pass through shared memory",
    "tiled_pairs": "tiles in shared memory",
    "direct": "wider loads, or more at once",
}


def _resources(slow: Cell, fast: Cell, name: str) -> str:
    if (slow.local_bytes or 0) > (fast.local_bytes or 0):
        return f"{name} puts {slow.local_bytes:.0f} B on each thread's stack"
    if slow.occupancy and fast.occupancy and slow.occupancy < fast.occupancy * 0.9:
        return f"{name} keeps fewer threads running"
    return ""


def _traffic(slow: Cell, fast: Cell, today: Cell) -> str:
    if "above_pin_rate" in slow.flags | fast.flags or slow.items_per_second:
        return ""
    moved, less, useful = slow.moved_bytes or 0, fast.moved_bytes or 0, slow.useful_bytes or 0
    if not less or moved < less * WORTH_SAYING or served_by_cache(slow):
        return ""
    measured = slow.time_ns / fast.time_ns
    # Bytes that predict three times the gap are not what bounds the kernel.
    if measured**3 < moved / less:
        return ""
    whole_gain = max(measured, today.time_ns / fast.time_ns)
    name = "partly, " * (whole_gain > moved / less * PARTLY) + slow.layout
    if not slow.n or useful < slow.n:
        return f"{name} moves {units.factor(moved / less)} the bytes"
    start = f"{name} moves {moved / slow.n:.0f} B per record"
    if less > useful * WORTH_SAYING:
        return f"{start}, and {fast.layout} {less / slow.n:.0f} B"
    return f"{start} to use {useful / slow.n:.0f}"


def _stride_bytes(cell: Cell, variants: list[Variant]) -> int:
    """The furthest that a used field of one record lies from that of the next."""
    strides = (
        at.stride_bytes
        for variant in variants
        if variant.describes(cell) and (layout := variant.layouts.get(cell.layout))
        for column, at in zip(variant.columns, layout.placements, strict=True)
        if column.access != "none"
    )
    return max(strides, default=0)


def _layout(slow: Cell, fast: Cell, today: Cell, workload: Workload) -> str:
    name, stride = slow.layout, _stride_bytes(slow, workload.variants)
    if has_counts(slow, fast):
        peers = workload.neighbours.of(slow)
        traced = counts.why(slow, fast, peers, gain=today.time_ns / fast.time_ns)
        return traced or _resources(slow, fast, name) or counts.UNEXPLAINED
    spread = 0 < _stride_bytes(fast, workload.variants) < stride
    return (
        _traffic(slow, fast, today)
        or _resources(slow, fast, name)
        or (f"in {name} neighbouring values lie {stride} B apart" if spread else "")
        or "the layout; the bytes moved do not explain it"
    )


def _route(slow: Cell, fast: Cell) -> str:
    if (slow.local_bytes or 0) > (fast.local_bytes or 0):
        return _resources(slow, fast, slow.route)
    leaves_bank = slow.route in CONSTANT_BANK and fast.route not in CONSTANT_BANK
    if leaves_bank and slow.time_ns > fast.time_ns * SERIAL_READS:
        return "threads queue to read parameters"
    return _resources(slow, fast, slow.route) or "the parameters are quicker to read"


def _path(fast: Cell) -> str:
    return LOOPS.get(fast.loop, "the loop") if fast.path == "tuned" else "the loop"


def _main_cause(
    dimension: str, rival: Choice, advised: Choice, baseline: Choice, workload: Workload
) -> str:
    """In a mix, for the kernel that saves the most time."""
    slow, fast = main_cells(rival, advised)
    today = baseline.cells[advised.cells.index(fast)]
    causes = {"layout": _layout(slow, fast, today, workload), "route": _route(slow, fast)}
    cause = causes.get(dimension) or _path(fast)
    return f"{fast.kernel}: {cause}" if len(advised.cells) > 1 else cause


def _without(dimension: str, advice: Advice, advised: Choice, baseline: Choice) -> Choice:
    """The best aos; or the advised layout with the route, or the path, that the user has."""
    kept = {"layout": (), "route": ("layout",), "path": ("layout", "route")}[dimension]
    alike = [
        choice
        for choice in advice.choices
        if choice.values(dimension) == baseline.values(dimension)
        if all(choice.values(other) == advised.values(other) for other in kept)
    ]
    return quickest(alike or [baseline])


def _why_keep(advice: Advice, baseline: Choice) -> str:
    if len(advice.choices) == 1:
        return "nothing else was measured"
    if baseline.total.run.backend != "host" and baseline.time_ns < LAUNCH_BOUND_NS:
        return f"at {units.duration(baseline.time_ns)}, the launch is most of the time"
    if advice.hidden_gain > NOTABLE_GAIN:
        return f"nothing is clearly faster, but noise could hide {units.factor(advice.hidden_gain)}"
    if any(effect.matters for effect in advice.effects if effect.record):
        return "; ".join(programs.what_matters(advice))
    return "nothing is measurably faster"


def _why_noisy(advice: Advice, advised: Choice, baseline: Choice) -> str:
    if advised == baseline:
        return "one kernel, timed twice, gave two times; run again"
    looks = units.factor(baseline.time_ns / advised.time_ns)
    return f"{terms.choice_name(advised)} looks {looks} faster; run again"


def cause(advice: Advice, workload: Workload) -> str:
    """The change that the gain depends on most, and how far the user gets without a new layout."""
    advised, baseline = advice.advised, advice.baseline
    if not advised:
        return advice.refusal
    if not baseline:
        return "the fastest measured; aos has no time to compare with"
    if advice.too_noisy:
        return _why_noisy(advice, advised, baseline)
    if advised == baseline:
        return _why_keep(advice, baseline)
    if advice.is_program:
        peers = workload.neighbours.of(advised.total)
        return programs.why_change(advice, advised.total, baseline.total, peers)
    rivals = {
        dimension: _without(dimension, advice, advised, baseline)
        for dimension in ("layout", "path", "route")
        if advised.values(dimension) != baseline.values(dimension)
    }
    main = max(rivals, key=lambda dimension: rivals[dimension].time_ns)
    rival = rivals[main]
    if rival.time_ns < advised.time_ns * WORTH_SAYING:
        if baseline.time_ns < advised.time_ns * NOTABLE_GAIN:
            return "small gains add up" if len(rivals) > 1 else "a small gain, with no clear cause"
        # No one change is needed, since another would bring the same gain.
        main, rival = list(rivals)[-1], baseline
    found = _main_cause(main, rival, advised, baseline, workload)
    if "layout" not in rivals:
        return found
    in_aos = rivals["layout"].time_ns
    if main != "layout":
        return f"{found}; layout adds {units.gain(in_aos / advised.time_ns)}"
    if baseline.time_ns > in_aos * NOTABLE_GAIN:
        return f"{found}; aos can gain {units.factor(baseline.time_ns / in_aos)}"
    return found
