"""What stands behind one piece of advice: times, ties, one change at a time, and break-even."""

from ...results.traces import OPERATIONS, Counts
from ...verdicts.advice import Advice
from ...verdicts.break_even import Step
from ...verdicts.choices import Choice, weight
from ...verdicts.effects import Effect
from ...verdicts.explaining import effect_reason, unvaried_records
from ...verdicts.gaps import gaps
from ...verdicts.ranking import Ranking
from ...verdicts.reasons import bound
from . import conversions, terms, units
from .causes import say

MOST_TIES = 5
# Timed launches that take less than this share of a step leave much of it unaccounted for.
MOST_OF_STEP = 0.8


def _times(ranking: Ranking) -> str:
    advised, baseline = ranking.leader, ranking.baseline
    size, time = units.count(advised.total.n), units.duration(advised.time_ns)
    line = f"At {size} records, {terms.choice_name(advised)} takes {time}"
    if not baseline or not ranking.gain or advised == baseline:
        return f"{line}."
    today = f"{terms.choice_name(baseline)} {units.duration(baseline.time_ns)}"
    return f"{line}, and {today}: {units.times(ranking.gain.ratio)}."


def _limit(advised: Choice) -> str:
    speed, note = conversions.speed(advised.total), bound(advised.total)
    if not speed:
        return ""
    return f"It runs at {speed}, and is {say(note)}." if note else f"It runs at {speed}."


def _ties(ranking: Ranking) -> str:
    others = (choice for choice in ranking.tied if choice.layout != ranking.leader.layout)
    layouts = {choice.layout: terms.layout_names(choice.total) for choice in others}
    if not layouts or ranking.too_noisy:
        return ""
    if len(ranking.leader.layouts) == 1:
        return f"Layouts that tie with it: {units.listed(list(layouts))}."
    names = [f"({', '.join(own)})" for own in layouts.values()]
    return f"Layouts that tie with it: {units.listed(names, MOST_TIES)}."


def _left_out(advice: Advice) -> str:
    names = [f"{layout} ({cell.status})" for layout, cell in advice.left_out.items()]
    return f"Left out: {units.listed(names)}." if names else ""


def _effect(advice: Advice, effect: Effect) -> str:
    start, held = f"Changing only {terms.setting_name(effect)}", terms.held_fixed(effect)
    times = ", ".join(f"{value} {units.duration(c.time_ns)}" for value, c in effect.line.items())
    times = f" ({held}): {times}." if held else f": {times}."
    if not effect.record and not effect.is_change:
        return start + times
    # For the only record type, the lines on the fastest aos and soa give the reason.
    is_only_type = effect.record and not advice.varies_records
    reason = None if is_only_type else effect_reason(advice, effect)
    gap = (
        f"{effect.rival} takes {units.times(effect.comparison.ratio)} the time of {effect.advised}"
    )
    why = f": {say(reason)}" if reason else ""
    return f"{start}, {gap}{why}. Times{times}"


def _unvaried(advice: Advice) -> str:
    names = unvaried_records(advice) if advice.varies_records else []
    return f"No timed step near the advice differs only in {units.listed(names)}." if names else ""


def _kernels(advice: Advice, advised: Choice) -> list[str]:
    baseline = advice.baseline if advice.baseline != advised else None
    before, parts = advice.kernel_parts(baseline) if baseline else {}, advice.kernel_parts(advised)
    lines = []
    for name, part in parts.items():
        line = f"Within the step, {name} takes {units.duration(part.time_ns)}"
        if name in before:
            line += f", and {units.duration(before[name].time_ns)} with what you have"
        lines.append(
            f"{line}." if weight(part) == 1 else f"{line}; its weight is {weight(part):g}."
        )
    timed_ns = sum(weight(part) * part.time_ns for part in parts.values())
    if parts and timed_ns < advised.time_ns * MOST_OF_STEP:
        lines.append("The rest of the step is not timed apart; only launches through `on` are.")
    return lines


def _gaps(advice: Advice) -> list[str]:
    return [
        f"At its fastest, {gap.rival.layout} takes {units.factor(gap.ratio)} as long"
        + (f": {say(gap.reason)}." if gap.reason else ".")
        for gap in gaps(advice)
    ]


def _counts(name: str, counts: Counts) -> str:
    touched = [
        f"{operation} {units.two_digits(counts.sectors_per_request(operation))}"
        for operation in OPERATIONS
        if counts.requests[operation]
    ]
    return (
        f"Traced, {name}: L2 serves {units.size(counts.l2_bytes)} and DRAM moves "
        f"{units.size(counts.dram_bytes)}. Sectors for each warp's {units.listed(touched)}."
    )


def _traced(ranking: Ranking) -> list[str]:
    """For what the user has and for the advice; in a mix, for each kernel."""
    choices = filter(None, [ranking.baseline, ranking.leader])
    cells = {(cell.kernel, cell.layout): cell for choice in choices for cell in choice.cells}
    return [
        _counts(units.joined(cell.kernel, *terms.layout_names(cell)), cell.counts)
        for cell in cells.values()
        if cell.counts
    ]


def _round_trips(advised: Choice, steps: list[Step]) -> list[str]:
    wanted = {(cell.layout, cell.route, cell.axes) for cell in advised.cells}
    own = [step for step in steps if (step.payback.layout, step.route, step.axes) in wanted]
    return [conversions.round_trip(step) for step in own if step.n == max(s.n for s in own)]


def stream_remark(advised: Choice) -> str:
    routes = list(dict.fromkeys(cell.route for cell in advised.cells if not cell.stream_safe))
    if not routes:
        return ""
    return f"By {units.listed(routes)}, all streams share one copy of the parameters."


def advice_details(advice: Advice, steps: list[Step]) -> list[str]:
    if not (ranking := advice.ranking):
        return []
    advised = ranking.leader
    lines = [_times(ranking), _limit(advised), _ties(ranking), _left_out(advice)]
    lines += [*(_effect(advice, effect) for effect in advice.effects), _unvaried(advice)]
    lines += [*_kernels(advice, advised), *_gaps(advice), *_traced(ranking)]
    lines += [conversions.break_even(advice), *_round_trips(advised, steps), stream_remark(advised)]
    return list(filter(None, lines))
