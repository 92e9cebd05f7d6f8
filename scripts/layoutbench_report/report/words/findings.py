"""Arranges a workload's verdicts as short paragraphs, and picks those for the terminal."""

from dataclasses import dataclass, field

from ...results.records import BASELINES, at_largest_size, grouped
from ...verdicts.contests import Contest
from ...verdicts.judging import Verdicts, Workload
from . import sentences, units
from .notes import notes
from .reasons import Reason, bound, explain


@dataclass(frozen=True)
class Finding:
    headline: str
    details: list[str] = field(default_factory=list)
    # Whether the terminal shows it. The page and the summary show all.
    brief: bool = True


def reason(contest: Contest) -> Reason | None:
    """For the gap that the headline states, if it states one."""
    if not contest.losers or not contest.beats(contest.choice, contest.rival):
        return None
    return explain(contest.entrants[contest.rival], contest.entrants[contest.choice])


def _tuned_first(contests: list[Contest]) -> list[Contest]:
    return sorted(contests, key=lambda contest: contest.cell.key("path") != "tuned")


def _beside(contest: Contest, others: list[Contest], *keys: str) -> list[Contest]:
    cell = contest.cell
    return [
        other
        for other in others
        if other.cell.axes == cell.axes and all(other.cell.key(k) == cell.key(k) for k in keys)
    ]


def _setting(contest: Contest) -> str:
    cell = contest.cell
    unusual = [cell.key(k) for k in ("cache", "route") if cell.key(k) not in ("cold", "argument")]
    return ", ".join(filter(None, [f"{units.count(cell.n)} records", *unusual, cell.key("path")]))


def _costs(workload: Workload, contest: Contest, unit: str) -> list[str]:
    if not contest.standings:
        return []
    cell, choice = contest.cell, contest.choice
    paybacks = [found for found in workload.paybacks[contest] if found.layout == choice]
    steps = [
        step
        for step in workload.steps
        if (step.kernel, step.route) == (cell.key("kernel"), cell.key("route"))
        if step.payback.layout == choice
    ]
    return [sentences.payback(found, cell, unit) for found in paybacks] + [
        sentences.step(step) for step in sorted(steps, key=lambda step: step.n)[-1:]
    ]


def _route_lines(workload: Workload, contest: Contest) -> str:
    peers = _beside(contest, workload.contests["route"], "n", "cache", "path")
    line = sentences.routes(peers, contest.choice) if contest.standings else ""
    return line and f"Routes: {line}"


def _variant(workload: Workload, contests: list[Contest], brief: bool) -> Finding:
    first, *others = _tuned_first(contests)
    title = f"{workload.name} {units.keyed(first.cell.axes)}".strip()
    details = []
    if why := reason(first):
        details.append(f"Why: {why.text}")
    elif first.standings:
        details.append(f"{first.choice} is {bound(first.entrants[first.choice])}.")
    details += [_route_lines(workload, first), *_costs(workload, first, "launch")]
    for other in others:
        setting = _setting(other).removeprefix(_setting(first).rpartition(" ")[0]).strip()
        details.append(f"{setting}: {sentences.layouts(other)} {_route_lines(workload, other)}")
    details.append(sentences.tuning(_beside(first, workload.contests["path"], "n", "cache")))
    headline = f"{title}, {_setting(first)}: {sentences.layouts(first)}"
    return Finding(headline, [line.strip() for line in details if line], brief)


def _mixes(workload: Workload) -> list[Finding]:
    found = []
    for mix in sorted(workload.mixes, key=lambda mix: mix.contest.cell.key("path") != "tuned"):
        terms = " + ".join(f"{weight:g} x {kernel}" for kernel, weight in mix.weights.items())
        headline = f"{workload.name} mix ({terms}), {_setting(mix.contest)}"
        costs = _costs(workload, mix.contest, "time step")
        found.append(Finding(f"{headline}: {sentences.layouts(mix.contest)}", costs))
    return found


def _changes(workload: Workload) -> list[Finding]:
    """The terminal gets one line for each axis and dimension, cold and tuned if there is one."""
    lines: dict[bool, list[str]] = {True: [], False: []}
    for alike in grouped(workload.changes, lambda c: (c.dimension, c.axis)).values():
        alike.sort(key=lambda c: (c.fixed.get("cache") != "cold", c.fixed.get("path") != "tuned"))
        for change in alike:
            lines[change is alike[0]].append(sentences.change(change, BASELINES[change.dimension]))
    titles = {True: "where the winner changes", False: "changes in other settings"}
    return [Finding(f"{workload.name}, {titles[b]}:", lines[b], b) for b in lines if lines[b]]


def _moves(workload: Workload) -> list[Finding]:
    """The range of rates of library conversions, for a record that has no kernel."""
    cells = [
        cell
        for cell in workload.cells
        if cell.family == "convert" and cell.key("method") == "library" and not cell.bus_direction
        if cell.rankable and cell.bytes_per_second and not cell.run.profile
    ]
    cells = sorted(at_largest_size(cells), key=lambda cell: cell.bytes_per_second or 0)
    if not cells:
        return []
    ends = [
        f"{sentences.speed(cell)} ({cell.key('from')} -> {cell.key('to')})"
        for cell in dict.fromkeys([cells[0], cells[-1]])
    ]
    headline = f"{workload.name}, {units.count(cells[0].n)} records: conversions run at"
    return [Finding(f"{headline} {' to '.join(ends)}.", brief=not workload.headlines)]


def _twins(workload: Workload) -> list[Finding]:
    cells = at_largest_size([cell for cell in workload.cells if cell.name in workload.twins])
    lines = [
        f"{cell.name}: {units.times(workload.twins[cell.name].ratio)}, "
        f"{workload.twins[cell.name].outcome}"
        for cell in cells
    ]
    headline = f"{workload.name}, time of the generic kernel over a hand-written one:"
    return [Finding(headline, lines, brief=False)] if lines else []


def findings(workload: Workload) -> list[Finding]:
    variants = list(grouped(workload.headlines, lambda contest: contest.cell.axes).values())
    # The ends of an axis show its range; `_changes` says what happens between them.
    kernels = [_variant(workload, v, v in (variants[0], variants[-1])) for v in variants]
    return _mixes(workload) + kernels + _changes(workload) + _moves(workload) + _twins(workload)


def console_lines(verdicts: Verdicts) -> list[str]:
    lines = [f"== {verdicts.result.label} ==", *notes(verdicts)]
    for workload in verdicts.workloads:
        brief = [finding for finding in findings(workload) if finding.brief]
        lines += [""] if brief else []
        for finding in brief:
            lines += [finding.headline, *(f"  {detail}" for detail in finding.details)]
    return lines


def adoption(workload: Workload) -> tuple[str, str] | None:
    """What the C++ lines answer for, and the lines: the mix if there is one, else a variant."""
    candidates = [mix.contest for mix in workload.mixes] or workload.headlines
    contest = next((c for c in _tuned_first(candidates) if len(c.standings) > 1), None)
    if not contest:
        return None
    axes = contest.cell.axes
    variants = [variant for variant in workload.variants if contest.choice in variant.layouts]
    variant = next((variant for variant in variants if set(axes) <= variant.axes.items()), None)
    if not variant:
        return None
    setting = ", ".join(filter(None, [units.keyed(axes), _setting(contest)]))
    cpp_type = variant.layouts[contest.choice].cpp_type
    return (
        f"{contest.choice} ({setting})",
        "#include <layoutbench/for_each.hpp>\n\n"
        f"layoutbench::Buffer<{variant.record}, {cpp_type}> data(n);\n"
        "layoutbench::copy(host_vector, data, stream);\n"
        "layoutbench::for_each<YourKernel>(data, params, stream);",
    )
