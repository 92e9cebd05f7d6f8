"""Measures all groupings of a small record, and checks that a search came within 2% of the best.

scripts/run.sh tools/benchmarks/groupings.cu --search=300
.venv/bin/python -m tools.benchmarks.check_search results/latest/result.json
"""

import math
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from layoutbench.arguments import Flags, Parser
from layoutbench.build.compiler_flags import CompilerFlags
from layoutbench.build.user_file import user_project
from layoutbench.entry import InputError, run
from layoutbench.results.reading import read_result
from layoutbench.search.compiled.library import Library
from layoutbench.search.compiled.runner import CompilingRunner
from layoutbench.search.compiled.workshop import Workshop
from layoutbench.search.layouts import Candidate, Proposal, Record, group, grouping, name_of
from layoutbench.search.runner import Failure, Generation, Runner
from layoutbench.search.subjects import Describe, Subject, read_subjects
from layoutbench.system.places import build_folder
from layoutbench.verdicts.judging import judge
from tools import ROOT

MOST = 1.02
MOST_MEMBERS = 7
# The best of all is lucky, so this many leaders are measured again, in more rounds.
LEADERS, ROUNDS, LEADER_ROUNDS = 8, 5, 20


def _partitions(members: Sequence[int]) -> Iterator[list[list[int]]]:
    if not members:
        yield []
        return
    for parts in _partitions(members[1:]):
        yield [[members[0]], *parts]
        for k, part in enumerate(parts):
            yield [*parts[:k], [members[0], *part], *parts[k + 1 :]]


def all_groupings(record: Record) -> list[Proposal]:
    return [grouping(map(group, parts)) for parts in _partitions(range(len(record.member_bytes)))]


def _leads(rivals: Generation, rounds: int, runner: Runner) -> dict[Candidate, float]:
    """The time of the advice over that of each rival, from rounds that they share."""
    leads = {}
    racing = {rivals.subject: rivals.candidates}
    outcomes = chain(runner.prepare([rivals], math.inf), runner.measure(racing, rounds, math.inf))
    for _, candidate, outcome in outcomes:
        if isinstance(outcome, Failure):
            raise InputError(f"{name_of(candidate)} has no time: {outcome.message}")
        leads[candidate] = 1 / outcome.ratio
    return leads


def _is_near_the_best(subject: Subject, advised: str, runner: Runner) -> bool:
    record = subject.records[0]
    if len(subject.records) > 1 or len(record.member_bytes) > MOST_MEMBERS:
        raise InputError(f"{subject.label} needs one record, of {MOST_MEMBERS} members at most")
    layouts = runner.layouts(subject, 0, all_groupings(record))
    everything = Generation(subject, (record.listed[advised],), tuple(zip(layouts)))
    leads = _leads(everything, ROUNDS, runner)
    leaders = tuple(sorted(leads, key=leads.__getitem__)[-LEADERS:])
    leads = _leads(replace(everything, candidates=leaders), LEADER_ROUNDS, runner)
    best = max(leads, key=leads.__getitem__)
    print(
        f"{'ok' if leads[best] <= MOST else 'MISS':<5}{subject.label}: {advised} takes "
        f"{leads[best]:.3f} times as long as {name_of(best)}, the best of {len(layouts)}"
    )
    return leads[best] <= MOST


def check(result: Path, describe: Describe, runner: Runner) -> bool:
    advised = (each.advised for each in judge(read_result(result)).advice if each.advised)
    subjects, refused = read_subjects(result, describe)
    pairs = zip(subjects, advised, strict=True)
    met = [_is_near_the_best(subject, choice.layout, runner) for subject, choice in pairs]
    return bool(met) and all(met) and not refused


def main(argv: list[str]) -> int:
    parser = Parser(description=__doc__)
    parser.add_argument("result", metavar="RESULT.json", type=Path, help="of a search")
    parser.add_argument("--file", type=Path, default=ROOT / "tools/benchmarks/groupings.cu")
    parser.add_argument("--device", default="0")
    arguments = parser.parse_args(argv)
    backend = read_result(arguments.result).runs[0].backend
    kept = Path(tempfile.mkdtemp(prefix="groupings-", dir=arguments.result.parent))
    project = user_project(
        arguments.file.resolve(), CompilerFlags(), build_folder(), backend == "cuda"
    )
    library = Library(project.build())
    with tempfile.TemporaryDirectory(dir=project.folder.parent) as build:
        project.configure(Path(build))
        shop = Workshop(Path(build), project.variables, kept)
        runner = CompilingRunner(
            shop, library, Flags({"--backend": backend, "--device": arguments.device})
        )
        return 0 if check(arguments.result, library.describe, runner) else 1


if __name__ == "__main__":
    run(main)
