"""What stands behind one piece of advice: times, interval, ties and break-even."""

from ...verdicts.advice import Advice
from ...verdicts.choices import Choice
from ...verdicts.gaps import gaps
from ...verdicts.judging import Workload
from ...verdicts.stats import is_close
from ...verdicts.traffic import has_counts
from . import counts, sentences, terms, units
from .programs import program_details


def _times(advice: Advice, advised: Choice) -> str:
    cell = advised.total
    name = terms.choice_name(advised)
    line = f"At {units.count(cell.n)} records, {name} takes {units.duration(cell.time_ns)}"
    if not advice.baseline or not advice.gain or advised == advice.baseline:
        return f"{line}."
    return (
        f"{line}, and {terms.choice_name(advice.baseline)} "
        f"{units.duration(advice.baseline.time_ns)}: {units.times(advice.gain.ratio)}."
    )


def _ties(advice: Advice, advised: Choice) -> str:
    layouts = list(dict.fromkeys(c.layout for c in advice.tied if c.layout != advised.layout))
    if not layouts or advice.too_noisy:
        return ""
    if advice.varies_records:
        names = dict.fromkeys(terms.choice_name(c) for c in advice.tied if c.layout in layouts)
        return f"These tie with it: {units.listed([f'({name})' for name in names], most=5)}."
    return f"Layouts that tie with it: {units.listed(layouts)}."


def _other_layouts(advice: Advice, advised: Choice) -> str:
    others = [choice for name, choice in advice.by_layout.items() if name != advised.layout]
    times = [
        f"{choice.layout} {units.duration(choice.time_ns)}"
        for choice in sorted(others, key=lambda choice: choice.time_ns)
    ]
    return f"Other layouts at their fastest: {', '.join(times)}." if times else ""


def break_even(workload: Workload, advice: Advice) -> str:
    """Against what the user has, and against the best aos where that changes the count."""
    found = workload.payback(advice, advice.baseline)
    if not found or not advice.advised or advice.too_noisy:
        return ""
    line = sentences.payback(found, advice.advised.total, terms.unit_of_work(advice.advised))
    best = advice.best_aos
    fair = workload.payback(advice, best)
    differs = best and advice.baseline and not is_close(advice.baseline.total, best.total)
    if best and fair and differs and fair.launches != found.launches:
        after = f"after {fair.launches}" if fair.launches else "never"
        line += f" Against {terms.choice_name(best)}: {after}."
    return line


def stream_remark(advice: Advice) -> str:
    cells = advice.advised.cells if advice.advised else ()
    routes = list(dict.fromkeys(cell.route for cell in cells if not cell.stream_safe))
    if not routes:
        return ""
    return f"By {units.listed(routes)}, all streams share one copy of the parameters."


def _traced(advice: Advice, advised: Choice) -> list[str]:
    """For what the user has and for the advice; in a mix, for each kernel."""
    named = (
        (", ".join(filter(None, [cell.kernel, terms.layouts_name(choice)])), cell.counts)
        for choice in filter(None, [advice.baseline, advised])
        for cell in choice.cells
    )
    return list(dict.fromkeys(counts.summary(name, found) for name, found in named if found))


def _why_ahead(workload: Workload, advice: Advice) -> list[str]:
    """Of the fastest aos and the fastest soa."""
    lines = []
    for gap in (gap for gap in gaps(advice) if has_counts(*gap.pair)):
        rival, own = gap.rival.layout, gap.advised.layout
        names = rival, "the advice" if "," in own or gap.advised.own_layouts else own
        peers = workload.neighbours.of(gap.pair[0])
        reason = counts.why(*gap.pair, peers, names) or counts.UNEXPLAINED
        within = f"in {gap.pair[0].kernel}, " * (len(gap.advised.cells) > 1)
        lines.append(
            f"At its fastest, {rival} takes {units.factor(gap.ratio)} as long: {within}{reason}."
        )
    return lines


def advice_details(workload: Workload, advice: Advice) -> list[str]:
    advised = advice.advised
    if not advised:
        return []
    steps = [
        step
        for cell in advised.cells
        for step in workload.steps
        if (step.kernel, step.route) == (cell.kernel, cell.route)
        if step.payback.layout == advised.layout and step.axes == cell.axes
    ]
    largest = max((step.n for step in steps), default=0)
    lines = [_times(advice, advised), _ties(advice, advised)]
    if advice.is_program:
        lines += program_details(advice, advised, workload.neighbours.of(advised.total))
    else:
        lines.append(_other_layouts(advice, advised))
    lines += [*_why_ahead(workload, advice), *_traced(advice, advised)]
    lines.append(break_even(workload, advice))
    lines += [sentences.step(step) for step in steps if step.n == largest]
    return list(filter(None, [*lines, stream_remark(advice)]))
