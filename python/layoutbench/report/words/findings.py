"""Arranges a workload's verdicts as short paragraphs."""

from dataclasses import dataclass, field

from ...results.records import BASELINES, Cell
from ...results.selecting import at_largest_size, grouped
from ...verdicts.contests import Contest
from ...verdicts.judging import Workload
from ...verdicts.stats import compare
from ...verdicts.traffic import has_counts
from . import sentences, terms, units
from .answers import workload_answers
from .details import advice_details
from .reasons import Reason, bound, explain, explain_by_counts

SLOW_ROUTE = 1.5


@dataclass(frozen=True)
class Finding:
    headline: str
    details: list[str] = field(default_factory=list)


def reason(workload: Workload, contest: Contest) -> Reason | None:
    """For the gap that the headline states, if it states one. A program has no model to ask."""
    if contest.cell.family == "program":
        return None
    if not contest.losers or not contest.beats(contest.choice, contest.rival):
        return None
    slow, fast = contest.entrants[contest.rival], contest.entrants[contest.choice]
    if has_counts(slow, fast):
        return explain_by_counts(slow, fast, workload.neighbours.of(slow))
    return explain(slow, fast)


def _tuned_first(contests: list[Contest]) -> list[Contest]:
    return sorted(contests, key=lambda contest: contest.cell.path != "tuned")


def _beside(contest: Contest, others: list[Contest], *keys: str) -> list[Contest]:
    cell = contest.cell
    return [
        other
        for other in others
        if other.cell.axes == cell.axes and all(other.cell.key(k) == cell.key(k) for k in keys)
    ]


def _setting(contest: Contest) -> str:
    cell = contest.cell
    cache = cell.cache.replace("cold", "")
    parts = [f"{units.count(cell.n)} records", cache, f"by {cell.route}", cell.path]
    return ", ".join(filter(None, parts))


def _route_lines(workload: Workload, contest: Contest) -> str:
    peers = _beside(contest, workload.contests["route"], "n", "cache", "path")
    line = sentences.routes(peers, contest.choice) if contest.standings else ""
    return line and f"Routes: {line}"


def _slow_route(workload: Workload, contest: Contest) -> str:
    """A ranking on a route that takes most of the time says little about layouts."""
    fastest_ns = min(cell.time_ns for cell in contest.entrants.values())
    for advice in workload.advice:
        for cell in advice.advised.cells if advice.advised else ():
            same = (cell.axes, cell.n) == (contest.cell.axes, contest.cell.n)
            other_route = cell.route != contest.cell.route
            if same and other_route and fastest_ns > cell.time_ns * SLOW_ROUTE:
                gap = units.factor(fastest_ns / cell.time_ns)
                return f"This route hides the layouts: by {cell.route} is {gap} faster."
    return ""


def _variant(workload: Workload, contests: list[Contest]) -> Finding:
    first, *others = _tuned_first(contests)
    title = f"{workload.name} {units.keyed(first.cell.axes)}".strip()
    details = [_slow_route(workload, first)]
    if why := reason(workload, first):
        details.append(f"Why: {why.text}")
    elif first.standings:
        details.append(f"{first.choice} is {bound(first.entrants[first.choice])}.")
    details.append(_route_lines(workload, first))
    for other in others:
        setting = _setting(other).removeprefix(_setting(first).rpartition(" ")[0]).strip()
        details.append(f"{setting}: {sentences.layouts(other)} {_route_lines(workload, other)}")
    details.append(sentences.tuning(_beside(first, workload.contests["path"], "n", "cache")))
    headline = f"{title}, {_setting(first)}: {sentences.layouts(first)}"
    return Finding(headline, [line.strip() for line in details if line])


def _mixes(workload: Workload) -> list[Finding]:
    found = []
    for mix in sorted(workload.mixes, key=lambda mix: mix.contest.cell.path != "tuned"):
        parts = " + ".join(f"{weight:g} x {kernel}" for kernel, weight in mix.weights.items())
        headline = f"{workload.name} mix ({parts}), {_setting(mix.contest)}"
        found.append(Finding(f"{headline}: {sentences.layouts(mix.contest)}"))
    return found


def _changes(workload: Workload) -> list[Finding]:
    lines = [sentences.change(change, BASELINES[change.dimension]) for change in workload.changes]
    alike = " with all records in one layout" * any(a.varies_records for a in workload.advice)
    return [Finding(f"{workload.name}, where the winner changes{alike}:", lines)] if lines else []


def _conversion_range(cells: list[Cell]) -> str:
    cells = sorted(at_largest_size(cells), key=lambda cell: cell.rated_bytes_per_second or 0)
    ends = [
        f"{sentences.speed(cell)} ({cell.source} -> {cell.target})"
        for cell in dict.fromkeys([cells[0], cells[-1]])
    ]
    size = terms.collection_name(cells[0]) or f"{units.count(cells[0].n)} records"
    return f"{size}: conversions run at {' to '.join(ends)}."


def conversion_findings(workload: Workload) -> list[Finding]:
    """The range of rates of library conversions, for each collection."""
    cells = (
        cell
        for cell in workload.cells
        if cell.family == "convert" and cell.method == "library" and not cell.bus_direction
        if cell.measured and cell.bytes_per_second and not cell.run.profile
    )
    by_collection = grouped(cells, terms.collection_name)
    lines = list(map(_conversion_range, by_collection.values()))
    if any(by_collection):
        return [Finding(f"{workload.name}, by collection:", lines)]
    return [Finding(f"{workload.name}, {line}") for line in lines]


def _against_best_twin(workload: Workload) -> list[str]:
    lines = []
    for advice in workload.advice:
        if not advice.advised or not advice.is_program:
            continue
        step = advice.advised.total
        twins = [
            cell
            for cell in workload.neighbours.of(step)
            if cell.is_twin and cell.measured and not cell.is_control
            if (cell.n, cell.cache) == (step.n, step.cache)
        ]
        if twins:
            best = min(twins, key=lambda cell: cell.time_ns)
            ratio = units.times(compare(step, best).ratio)
            lines.append(f"{terms.title(advice)}: the advice over the fastest by hand, {ratio}")
    return lines


def _twins(workload: Workload) -> list[Finding]:
    twins = [cell for cell in workload.cells if cell.name in workload.twins]
    # The sizes of a program may follow its axes.
    settings = grouped(twins, lambda cell: cell.axes if workload.is_program else ()).values()
    cells = [cell for own in settings for cell in at_largest_size(own)]
    lines = [
        f"{terms.twin_name(cell)}: {units.times(workload.twins[cell.name].ratio)}, "
        f"{workload.twins[cell.name].outcome}"
        for cell in cells
    ]
    lines += _against_best_twin(workload)
    work = "step on views" if workload.is_program else "library's kernel"
    headline = f"{workload.name}, time of the {work} over a hand-written one:"
    return [Finding(headline, lines)] if lines else []


def _advice(workload: Workload) -> list[Finding]:
    return [
        Finding(
            f"{a.title}: {a.use}{f', {a.gain}' * bool(a.gain)}; {a.because}.",
            advice_details(workload, a.advice),
        )
        for a in workload_answers(workload)
    ]


def findings(workload: Workload) -> list[Finding]:
    """The advice, and then the rankings that change one thing at a time."""
    # The advice for a program has its own details, which change one thing at a time.
    headlines = [] if workload.is_program else workload.headlines
    variants = grouped(headlines, lambda contest: contest.cell.axes).values()
    rankings = _mixes(workload) + [_variant(workload, contests) for contests in variants]
    rest = _changes(workload) + conversion_findings(workload) + _twins(workload)
    return _advice(workload) + rankings + rest
