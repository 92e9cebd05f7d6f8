"""What decides the time of a program, in words. Only what was timed is said."""

from ...results.records import AOS, BASELINES, SOA, Cell
from ...verdicts.advice import Advice
from ...verdicts.choices import Choice
from ...verdicts.effects import MATTERS, Effect, kernel_parts
from ...verdicts.excess import Excess
from ...verdicts.stats import compare
from ...verdicts.traffic import has_counts
from . import counts, terms, units

MOST_CLAUSES, MOST_GAINS = 2, 3
# The usual advice is soa, so a type that is this much slower in it gets a warning.
TRAP = 1.2
# Timed launches that take less than this share of a step leave much of it unaccounted for.
MOST_OF_STEP = 0.8


def _subject(effect: Effect) -> str:
    return effect.record or "the route"


def _is_changed(effect: Effect) -> bool:
    return effect.advised != (AOS if effect.record else BASELINES["route"])


def _slower(ratio: float) -> str:
    return f"{units.factor(ratio) if ratio >= TRAP else units.percent(ratio - 1)} slower"


def _gains(effects: list[Effect], decides: bool) -> str:
    """`Cell decides, 1.6x`, or `Cell gains 1.6x, Particle 1.3x`."""
    verbs = [" decides," if decides else " gains", *[""] * (MOST_GAINS - 1)]
    named = [
        f"{_subject(effect)}{verb} {units.factor(effect.comparison.ratio.value)}"
        for effect, verb in zip(effects, verbs, strict=False)
    ]
    return ", ".join(named + [f"{len(effects) - MOST_GAINS} more"] * (len(effects) > MOST_GAINS))


def _small_gains(effects: list[Effect]) -> str:
    if not effects:
        return ""
    most = units.percent(max(effect.comparison.ratio.value for effect in effects) - 1)
    if len(effects) == 1:
        return f"{_subject(effects[0])} adds {most}"
    return f"{units.listed(list(map(_subject, effects)), most=3)} add {most} or less"


def _kept(effect: Effect) -> str:
    ratio = effect.comparison.ratio
    if effect.matters and ratio.value > 1 and effect.excess:
        return f"as ported, {effect.record} takes more accesses in soa: see below"
    if effect.matters and ratio.value > 1:
        return f"{effect.record} as {effect.rival} is {units.factor(ratio.value)} slower"
    if effect.spread < MATTERS:
        return f"{effect.record}'s layout changes {units.percent(effect.spread)}"
    return f"{effect.record} as {effect.rival} changes {units.percent(ratio.gap)}"


def _all_kept(effects: list[Effect], may_sum_up: bool) -> list[str]:
    """For the types that stay in aos. Several that hardly matter get one clause."""
    small = [effect for effect in effects if not effect.matters]
    if len(small) < 2:
        return list(map(_kept, effects))
    rest = [f"the rest is under {MATTERS:.0%}"] * may_sum_up
    return [_kept(effect) for effect in effects if effect.matters] + rest


def _main_kernel(advised: Cell, baseline: Cell, cells: list[Cell]) -> str:
    """The body that saves most of the time that the whole step saves, if there is one."""
    after, before = kernel_parts(advised, cells), kernel_parts(baseline, cells)
    savings = {name: before[name].time_ns - after[name].time_ns for name in after if name in before}
    if len(savings) < 2 or max(savings.values()) <= (baseline.time_ns - advised.time_ns) / 2:
        return ""
    return f"most of the gain is in {max(savings, key=lambda name: savings[name])}"


def _unvaried(advice: Advice) -> list[str]:
    varied = {effect.record for effect in advice.effects}
    names = advice.advised.total.record_names if advice.advised else []
    return [name for name in names if name not in varied]


def what_matters(advice: Advice) -> list[str]:
    """What is advised and gains, what is advised and hardly does, and then what stays."""
    effects = [effect for effect in advice.effects if effect.record or _is_changed(effect)]
    effects.sort(key=lambda effect: -effect.comparison.ratio.gap)
    hidden = [effect for effect in effects if effect.matters is None]
    changed = [effect for effect in effects if _is_changed(effect) and effect not in hidden]
    gains = [effect for effect in changed if effect.matters and effect.comparison.ratio.value > 1]
    kept = [effect for effect in effects if effect not in changed + hidden]
    complete = not _unvaried(advice)
    clauses = [
        _gains(gains, len(gains) == 1 and complete and not any(map(_is_changed, hidden))),
        _small_gains([effect for effect in changed if effect not in gains]),
        *(f"noise hides what {_subject(effect)} changes" for effect in hidden),
        *_all_kept(kept if len(gains) < 2 else [], complete),
    ]
    return list(filter(None, clauses))[:MOST_CLAUSES]


def sole_change(advice: Advice) -> Effect | None:
    """Of a program with one record type and nothing else to change, whose gain says it all."""
    changed = [effect for effect in advice.effects if _is_changed(effect)]
    return (
        changed[0]
        if len(changed) == 1 and changed[0].record and not advice.varies_records
        else None
    )


def _other_layouts(effect: Effect) -> list[str]:
    def standing(layout: str) -> str:
        ratio = effect.slowdown(layout)
        return "as fast" if ratio < 1.01 else _slower(ratio)

    clauses = [f"next best is {effect.runner_up}, {standing(effect.runner_up)}"]
    if effect.soa_loses and effect.runner_up != SOA and not effect.excess:
        clauses.append(f"soa is {standing(SOA)}")
    return clauses


def traced_reason(effect: Effect) -> str:
    """Empty without a trace, for a gap that is small or in doubt, and where the counts are not
    those of `aos`."""
    loses = effect.matters and effect.comparison.ratio.value > 1
    if not effect.record or not loses or not has_counts(*effect.pair) or effect.excess:
        return ""
    return counts.why(*effect.pair, [], (effect.rival, effect.advised)) or counts.UNEXPLAINED


def why_change(advice: Advice, advised: Cell, baseline: Cell, cells: list[Cell]) -> str:
    kernel = _main_kernel(advised, baseline, cells)
    if effect := sole_change(advice):
        if traced_reason(effect) not in ("", counts.UNEXPLAINED):
            return traced_reason(effect)
        clauses = [kernel, *_other_layouts(effect)]
    elif not (clauses := what_matters(advice)):
        return "no record type was changed alone"
    else:
        clauses.append(kernel)
    return "; ".join(list(filter(None, clauses))[:MOST_CLAUSES])


def mend(excess: Excess) -> str:
    whose = f" of {excess.record}" if excess.record else ""
    more = f"{units.factor(excess.ratio)} the bytes{whose} in soa that it does in aos"
    if excess.has_stores:
        return (
            f"The kernel {excess.kernel} loads and stores {more}, since nvcc keeps sums in memory "
            "where arrays might overlap. Put `auto [r] = layoutbench::hold(v[i]);` before the "
            "loop, sum into r, and measure again"
        )
    return (
        f"The kernel {excess.kernel} loads {more}. A `const T&` copies the whole record, so make "
        "it `const auto&`; a field is read again after each store, so keep it in a variable. Then "
        "measure again"
    )


def trap(effect: Effect) -> str:
    return f"{effect.record} as soa is {_slower(effect.slowdown(SOA))} than as {effect.advised}"


def traps(advice: Advice, because: str) -> list[Effect]:
    """The types that soa would slow down much, unless the row says so already."""
    return [
        effect
        for effect in advice.effects
        if effect.soa_loses and effect.slowdown(SOA) >= TRAP and not effect.excess
        if f"{effect.record} as soa is" not in because
        if advice.varies_records or "soa is" not in because
    ]


def _effect_line(effect: Effect) -> str:
    times = ", ".join(f"{value} {units.duration(c.time_ns)}" for value, c in effect.line.items())
    heading = f"Times {terms.held_fixed(effect)}".strip()
    reason = traced_reason(effect)
    why = f" Why: {reason}." * bool(reason)
    return (
        f"Changing only {effect.record or 'the route'}, {effect.rival} takes "
        f"{units.times(effect.comparison.ratio)} the time of {effect.advised}.{why} "
        f"{heading}: {times}."
    )


def _against_all_soa(advice: Advice, advised: Choice) -> str:
    soa = advice.best_in(SOA)
    if not soa or advised.layout == SOA or len(advised.total.layouts) == 1:
        return ""
    ratio = compare(soa.total, advised.total, len(advice.choices) - 1).ratio
    return f"With every record in soa, a step takes {units.times(ratio)} as long."


def _kernel_lines(advice: Advice, advised: Choice, cells: list[Cell]) -> list[str]:
    baseline = advice.baseline if advice.baseline != advised else None
    before = kernel_parts(baseline.total, cells) if baseline else {}
    today = {
        name: f", and {units.duration(part.time_ns)} with what you have"
        for name, part in before.items()
    }
    parts = kernel_parts(advised.total, cells)
    lines = [
        f"Within the step, {name} takes {units.duration(part.time_ns)}{today.get(name, '')}."
        for name, part in parts.items()
    ]
    if parts and sum(part.time_ns for part in parts.values()) < advised.time_ns * MOST_OF_STEP:
        lines.append("The rest of the step is not timed apart; only launches through `on` are.")
    return lines


def program_details(advice: Advice, advised: Choice, cells: list[Cell]) -> list[str]:
    alone = _unvaried(advice)
    return [
        _against_all_soa(advice, advised),
        *map(_effect_line, advice.effects),
        f"No timed step near the advice differs only in {units.listed(alone)}." * bool(alone),
        *_kernel_lines(advice, advised, cells),
    ]
