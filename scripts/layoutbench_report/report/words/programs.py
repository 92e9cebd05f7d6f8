"""What decides the time of a program, in words. Only what was timed is said."""

from ...results.records import AOS, BASELINES, SOA, Cell
from ...verdicts.advice import Advice
from ...verdicts.choices import Choice
from ...verdicts.effects import MATTERS, Effect, kernel_parts
from ...verdicts.stats import compare
from . import terms, units

MOST_CLAUSES = 2


def _subject(effect: Effect, value: str) -> str:
    return f"{effect.record} as {value}" if effect.record else terms.phrase("route", value)


def _is_changed(effect: Effect) -> bool:
    return effect.advised != (AOS if effect.record else BASELINES["route"])


def _percent(gap: float) -> str:
    return "under 1%" if gap < 0.01 else f"{gap:.0%}"


def _clause(effect: Effect, decides: bool) -> str:
    ratio = effect.comparison.ratio
    if effect.matters is None:
        return f"noise hides what {effect.record or 'the route'} changes"
    if effect.matters and ratio.value > 1 and not _is_changed(effect):
        return f"{_subject(effect, effect.rival)} is {units.factor(ratio.value)} slower"
    if effect.matters and ratio.value > 1:
        if decides:
            return f"{effect.record or 'the route'} decides, {units.factor(ratio.value)}"
        return f"{_subject(effect, effect.advised)} gains {units.factor(ratio.value)}"
    if effect.record and effect.spread < MATTERS:
        return f"{effect.record}'s layout changes {_percent(effect.spread)}"
    value = effect.advised if _is_changed(effect) else effect.rival
    return f"{_subject(effect, value)} changes {_percent(ratio.gap)}"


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
    """About the record types, and a route that is advised: the largest gain first."""
    effects = [effect for effect in advice.effects if effect.record or _is_changed(effect)]
    gains = [effect for effect in effects if effect.matters is not False and _is_changed(effect)]
    effects.sort(key=lambda effect: (effect not in gains, -effect.comparison.ratio.gap))
    decides = len(gains) == 1 and not _unvaried(advice)
    if len(effects) <= MOST_CLAUSES:
        return [_clause(effect, decides) for effect in effects]
    clauses = [_clause(effect, decides) for effect in effects if effect.matters is not False]
    if len(clauses) > MOST_CLAUSES:
        return [*clauses[:MOST_CLAUSES], f"{len(clauses) - MOST_CLAUSES} more in the report"]
    if _unvaried(advice):
        return clauses or [_clause(effect, decides) for effect in effects[:MOST_CLAUSES]]
    rest = f"{'the rest' if clauses else 'each change'} is under {MATTERS:.0%}"
    return [*clauses, rest][:MOST_CLAUSES]


def why_change(advice: Advice, advised: Cell, baseline: Cell, cells: list[Cell]) -> str:
    clauses = what_matters(advice)
    if not clauses:
        return "no record type was changed alone"
    if len(clauses) == 1:
        clauses.append(_main_kernel(advised, baseline, cells))
    return "; ".join(filter(None, clauses))


def _effect_line(effect: Effect) -> str:
    times = ", ".join(f"{value} {units.duration(c.time_ns)}" for value, c in effect.line.items())
    heading = f"Times {terms.held_fixed(effect)}".strip()
    return (
        f"Changing only {effect.record or 'the route'}, {effect.rival} takes "
        f"{units.times(effect.comparison.ratio)} the time of {effect.advised}. "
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
    return [
        f"Within the step, {name} takes {units.duration(part.time_ns)}{today.get(name, '')}."
        for name, part in kernel_parts(advised.total, cells).items()
    ]


def program_details(advice: Advice, advised: Choice, cells: list[Cell]) -> list[str]:
    alone = _unvaried(advice)
    return [
        _against_all_soa(advice, advised),
        *map(_effect_line, advice.effects),
        f"No timed cell near the advice differs only in {units.listed(alone)}." * bool(alone),
        *_kernel_lines(advice, advised, cells),
    ]
