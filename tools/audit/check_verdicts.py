"""Checks the decision rule on real results: false alarms, sensitivity and repeatability."""

import itertools
from dataclasses import dataclass, replace
from pathlib import Path

from layoutbench.arguments import Parser
from layoutbench.entry import InputError, run
from layoutbench.report.words import units
from layoutbench.results.shards import read_results
from layoutbench.verdicts.judging import Verdicts, judge
from layoutbench.verdicts.slices import Slice
from layoutbench.verdicts.stats import compare

FEWEST_CONTROLS = 100
MOST_FALSE_ALARMS = 0.01
SLOWDOWN = 0.03
FEWEST_FOUND = 0.95
BANDS_NS = {"under 10 us": 1e4, "10 to 100 us": 1e5, "0.1 to 1 ms": 1e6, "over 1 ms": float("inf")}


@dataclass(frozen=True)
class Trial:
    band: str
    false_alarm: bool
    # Whether the planted slowdown is larger than the clock's resolution.
    resolvable: bool
    found: bool


def _slices(verdicts: Verdicts) -> list[Slice]:
    return [each for w in verdicts.workloads for each in (*w.slices["layout"], *w.slices["route"])]


def trials(verdicts: Verdicts) -> list[Trial]:
    """The slowdown must be found with the widest intervals of its group, the strictest case."""
    rankings = [advice.ranking for advice in verdicts.advice]
    rankings += [each.ranking for each in _slices(verdicts)]
    comparisons: dict[str, int] = {}
    for ranking in filter(None, rankings):
        for group in (cell.group for cell in ranking.leader.cells):
            comparisons[group] = max(comparisons.get(group, 1), ranking.margins.comparisons)
    found = []
    for control in verdicts.noise.controls:
        cell = control.cell
        planted = replace(
            cell,
            time_ns=cell.time_ns * (1 + SLOWDOWN),
            rounds_ns=tuple(time * (1 + SLOWDOWN) for time in cell.rounds_ns),
        )
        pairs = comparisons.get(cell.group, 1)
        outcome = compare(planted, control.original, pairs, verdicts.noise.floor(cell)).outcome
        found.append(
            Trial(
                band=next(band for band, top in BANDS_NS.items() if cell.time_ns < top),
                false_alarm=control.comparison.outcome != "tie",
                resolvable=cell.time_ns * SLOWDOWN > cell.resolution_ns,
                found=outcome == "slower" and not verdicts.noise.refusal(cell),
            )
        )
    return found


def contradictions(all_verdicts: list[Verdicts]) -> tuple[int, list[str]]:
    """Counts pairs of rankings of the same choices, and lists those that have no winner in common.

    A tie in one run and a win in another is a difference in sharpness, not a contradiction.
    """
    rankings: dict[str, list[Slice]] = {}
    for verdicts in all_verdicts:
        for each in (s for s in _slices(verdicts) if s.ranking and len(s.entrants) > 1):
            keys = units.keyed(i for i in each.cell.keys.items() if i[0] != each.dimension)
            name = f"{each.cell.run.gpu}, {each.cell.workload} {keys}"
            rankings.setdefault(name, []).append(each)
    pairs = [
        (name, a, b)
        for name, slices in rankings.items()
        for a, b in itertools.combinations(slices, 2)
        if a.entrants.keys() == b.entrants.keys()
    ]
    return len(pairs), [
        f"{name}: {units.listed(a.winners)} in {a.cell.run.source}, "
        f"but {units.listed(b.winners)} in {b.cell.run.source}"
        for name, a, b in pairs
        if not set(a.winners) & set(b.winners)
    ]


def _print_table(all_trials: list[Trial]) -> None:
    print(f"{'kernel time':<14}{'controls':>9}{'differ':>8}{'3% found':>10}{'resolvable':>12}")
    bands = {band: [t for t in all_trials if t.band == band] for band in BANDS_NS}
    for band, own in (bands | {"all": all_trials}).items():
        differ, found = sum(t.false_alarm for t in own), sum(t.found for t in own)
        print(f"{band:<14}{len(own):>9}{differ:>8}{found:>10}{sum(t.resolvable for t in own):>12}")


def main(argv: list[str]) -> int:
    parser = Parser(description=__doc__)
    parser.add_argument("results", metavar="RESULT.json", type=Path, nargs="+")
    all_verdicts = [judge(result) for result in read_results(parser.parse_args(argv).results)]
    runs = [verdicts.result.runs[0] for verdicts in all_verdicts]
    if len({(r.gpu, r.context.get("seed")) for r in runs}) < len(runs):
        raise InputError("two of the runs have the same seed; give each its own --seed")
    all_trials = [trial for verdicts in all_verdicts for trial in trials(verdicts)]
    _print_table(all_trials)
    for verdicts in all_verdicts:
        for control in verdicts.noise.differing:
            print(f"differs: {control.cell.name}: {units.times(control.comparison.ratio)}")
    compared, opposed = contradictions(all_verdicts)
    for line in opposed:
        print(f"contradiction: {line}")

    total, alarms = len(all_trials), sum(trial.false_alarm for trial in all_trials)
    found = [trial.found for trial in all_trials if trial.resolvable]
    checks = {
        f"{alarms} of {total} controls differ (target: at most 1 in 100, of 100 or more)": (
            total >= FEWEST_CONTROLS and alarms <= total * MOST_FALSE_ALARMS
        ),
        f"{sum(found)} of {len(found)} resolvable 3% slowdowns found (target: 95 in 100)": (
            bool(found) and sum(found) >= len(found) * FEWEST_FOUND
        ),
        f"{len(opposed)} of {compared} pairs of rankings contradict (target: none, of 1 or more)": (
            compared > 0 and not opposed
        ),
    }
    for line, met in checks.items():
        print("ok  " if met else "MISS", line)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    run(main)
