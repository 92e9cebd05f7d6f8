"""What stands below the table of advice, the most useful first."""

from ...results.records import SOA
from ...verdicts.effects import Effect
from ...verdicts.excess import find_excess
from ...verdicts.judging import Verdicts
from ...verdicts.stats import CLOSE_GAP
from ...verdicts.uses import gathered_apart
from . import counts, programs, terms, units
from .answers import Answer, all_answers

MOST_TRAPS = 3


def _no_trace(verdicts: Verdicts) -> list[str]:
    notes = filter(None, (run.context.get("trace_note") for run in verdicts.result.runs))
    return [f"No trace of the accesses: {note.rstrip('.')}." for note in list(notes)[:1]]


def _sentence(found: Answer, text: str, is_alone: bool) -> str:
    text = terms.cut_groups(text, found.advice.advised)
    if not is_alone:
        return f"{found.title}: {text}."
    return f"{text.replace('why', 'Why', 1) if text.startswith('why ') else text}."


def essentials(verdicts: Verdicts, answers: list[Answer]) -> list[str]:
    """Those without which the table would mislead."""
    return _no_trace(verdicts) + [
        _sentence(found, programs.mend(excess), len(answers) == 1)
        for found in answers
        if found.advice.advised
        for excess in find_excess(found.advice.advised.total)[:1]
    ]


def _traps(found: Answer) -> list[str]:
    def trap(effect: Effect) -> str:
        pair = effect.line[SOA], effect.line[effect.advised]
        reason = counts.why(*pair, [], (SOA, effect.advised))
        return programs.trap(effect) + f": {reason}" * bool(reason)

    return [trap(effect) for effect in programs.traps(found.advice, found.because)[:MOST_TRAPS]]


def _main_reason(found: Answer) -> list[str]:
    """Of a program, for the type that matters most. Its row has no room for that."""
    effects = [effect for effect in found.advice.effects if programs.traced_reason(effect)]
    if not effects:
        return []
    main = max(effects, key=lambda effect: effect.comparison.ratio.value)
    reason = terms.cut_groups(programs.traced_reason(main), found.advice.advised)
    return [f"why {main.record} matters: {reason}"] * (reason not in found.because)


def _collisions(found: Answer) -> list[str]:
    cells = found.advice.advised.cells if found.advice.advised else ()
    return list(filter(None, (counts.collisions(c.counts) for c in cells if c.counts)))[:1]


def _search_would_pay(verdicts: Verdicts) -> list[str]:
    if verdicts.is_suite or verdicts.result.searches:
        return []
    found = (gathered_apart(a, w.variants) for w in verdicts.workloads for a in w.advice)
    return [
        f"--search may pay: {units.listed(variant.field_names(columns), most=4)} of "
        f"{variant.record_type} are gathered together."
        for variant, columns in list(filter(None, found))[:1]
    ]


def _plainer(answers: list[Answer]) -> list[str]:
    names = [
        f"{found.title} ({name})" if len(answers) > 1 else name
        for found in answers
        if (choice := found.advice.plainer)
        if (name := terms.cut_groups(terms.choice_name(choice), choice))
    ]
    return [f"Simpler, and at most {CLOSE_GAP:.0%} slower: {'; '.join(names)}."] * bool(names)


def asides(verdicts: Verdicts) -> list[str]:
    answers = all_answers(verdicts)
    about_rows = [
        _sentence(found, text, len(answers) == 1)
        for kind in (_traps, _main_reason, _collisions)
        for found in answers
        if not found.advice.too_noisy
        for text in kind(found)
    ]
    first = essentials(verdicts, answers) + _search_would_pay(verdicts)
    return first + about_rows + _plainer(answers)


def more_terms(answers: list[Answer], below: list[str]) -> dict[str, str]:
    """Those that only a trace brings into the table or the lines below it."""
    texts = [found.because for found in answers] + below
    return counts.SECTOR if any(" sectors " in text for text in texts) else {}
