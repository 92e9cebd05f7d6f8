"""What plot.py prints: one table that fits a screen."""

import textwrap

from ..verdicts.judging import Verdicts
from .cpp import using_lines
from .words import terms, units
from .words.answers import Answer, all_answers, folded, headings
from .words.asides import asides, more_terms
from .words.endings import ending
from .words.findings import conversion_findings
from .words.notes import cell_counts, warnings

# With the line that names the report.
SUITE_LINES, USER_LINES = 35, 12
WIDTH = 100
MOST_WARNINGS = 4


def _heading(verdicts: Verdicts) -> str:
    workloads = {advice.workload for advice in verdicts.advice}
    sizes = {advice.advised.total.n for advice in verdicts.advice if advice.advised}
    if not sizes:
        return f"{verdicts.result.label}. {cell_counts(verdicts.result)}"
    size = f"{units.count(min(sizes))} records" if len(sizes) == 1 else "at its largest size"
    subject = min(workloads) if len(workloads) == 1 else f"Each {headings(verdicts)[0]}"
    return f"{subject}, {size}, on {verdicts.result.label}. Gains are over an array of structs."


def _at_most(lines: list[str], count: int, noun: str) -> list[str]:
    if len(lines) <= count:
        return lines
    return [*lines[: count - 1], f"The report has {len(lines) - count + 1} more {noun}."]


def _table(heading: tuple[str, ...], answers: list[Answer], line_count: int) -> list[str]:
    if len(answers) >= line_count:
        answers = folded(answers)
    rows = [heading, *(answer.texts for answer in answers)]
    widths = [max(len(row[i]) for row in rows[:line_count]) for i in range(len(heading))]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return _at_most(lines, line_count, "rows")


def _key(verdicts: Verdicts) -> list[str]:
    """The terms of the table. No line breaks inside one of them."""
    if not any(advice.advised for advice in verdicts.advice):
        return []
    meanings = (terms.meanings(verdicts.advice) | more_terms(verdicts)).items()
    entries = [f"{term}: {meaning}.".replace(" ", "\0") for term, meaning in meanings]
    lines = textwrap.wrap(" ".join(entries), WIDTH, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def _wrapped(sentence: str) -> list[str]:
    return textwrap.wrap(sentence, WIDTH, break_on_hyphens=False, break_long_words=False)


def _endings(verdicts: Verdicts) -> list[str]:
    """A user who waited for a search gets its outcome, however full the screen is."""
    lines = []
    for workload in verdicts.workloads:
        for advice in filter(workload.search_for, workload.advice):
            lines += ["", *(line for said in ending(workload, advice) for line in _wrapped(said))]
            usings = [] if advice.too_noisy else using_lines(advice, workload.variants)
            lines += [f"    {line}" for line in usings]
    return lines


def _fitting(sentences: list[str], room: int) -> list[str]:
    """The lines of those that fit whole. The page has them all."""
    lines: list[str] = []
    for sentence in sentences:
        wrapped = _wrapped(sentence)
        lines += wrapped * (len(lines) + len(wrapped) <= room)
    return lines


def terminal_lines(verdicts: Verdicts) -> list[str]:
    room = (SUITE_LINES if verdicts.is_suite else USER_LINES) - 1
    head, key = [_heading(verdicts)], _key(verdicts)
    head += _at_most(warnings(verdicts), MOST_WARNINGS, "remarks")
    answers = all_answers(verdicts)
    if not answers:
        found = (finding for w in verdicts.workloads for finding in conversion_findings(w))
        rates = [line for finding in found for line in (finding.headline, *finding.details)]
        return head + _at_most(rates, room - len(head), "records")
    # The answers matter more than the key, which the page repeats.
    if len(head) + len(folded(answers)) + 1 + len(key) > room:
        key = []
    table = _table(headings(verdicts), answers, room - len(head) - len(key))
    below = _fitting(asides(verdicts), room - len(head) - len(table) - len(key)) + key
    gap = [""] * (len(head) + len(table) + len(below) + 2 <= room)
    return [*head, *gap, *table, *gap, *below, *_endings(verdicts)]
