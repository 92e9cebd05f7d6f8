"""Measures all groupings of a small record, and checks that a search came within 2% of the best.

scripts/run.sh tools/benchmarks/groupings.cu --search=300
.venv/bin/python -m tools.benchmarks.check_search results/latest/result.json
"""

import math
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from layoutbench.arguments import Parser
from layoutbench.entry import InputError, run
from layoutbench.results.reading import read_result
from layoutbench.search.field import Field
from layoutbench.search.generation import Batch
from layoutbench.search.layouts import Candidate, Layout, Record, group, name_of
from layoutbench.search.subjects import read_subjects
from layoutbench.search.workshop import Workshop, exit_on_signals
from layoutbench.verdicts.judging import judge
from tools import ROOT

from .user_build import PACKAGE, configure

MOST = 1.02
MOST_MEMBERS = 7
BATCH_CANDIDATES = 51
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


def all_groupings(record: Record) -> list[Layout]:
    return [record.grouped(map(group, parts)) for parts in _partitions(range(len(record.members)))]


def _leads(
    rivals: Mapping[Field, list[Candidate]], rounds: int, flags: tuple[str, ...], shop: Workshop
) -> dict[Field, dict[Candidate, float]]:
    """The time of each field's `best` over that of each rival, from rounds that they share."""
    batches = [
        Batch(field, tuple(own[i : i + BATCH_CANDIDATES]), flags)
        for field, own in rivals.items()
        for i in range(0, len(own), BATCH_CANDIDATES)
    ]
    shop.compile([batch.job(rounds=rounds) for batch in batches], math.inf)
    leads: dict[Field, dict[Candidate, float]] = {field: {} for field in rivals}
    for batch in batches:
        field = batch.field
        result = shop.measure(batch.job(rounds=rounds), math.inf)
        times = field.subject.times(result.cells if result else ())
        if missing := {*map(name_of, (field.best, *batch.candidates))} - times.keys():
            raise InputError(f"{min(missing)} has no time; see the files in {shop.kept}")
        advised_time = times[name_of(field.best)]
        leads[field] |= {c: advised_time / times[name_of(c)] for c in batch.candidates}
    return leads


def check(result: Path, flags: tuple[str, ...], shop: Workshop) -> bool:
    advised = (each.advised for each in judge(read_result(result)).advice if each.advised)
    subjects, refused = read_subjects(result)
    everything: dict[Field, list[Candidate]] = {}
    for subject, choice in zip(subjects, advised, strict=True):
        record = subject.records[0]
        if len(subject.records) > 1 or len(record.members) > MOST_MEMBERS:
            raise InputError(f"{subject.label} needs one record, of {MOST_MEMBERS} members at most")
        field = Field(subject, seed=0)
        field.best = (record.listed[choice.layout],)
        everything[field] = [(layout,) for layout in all_groupings(record)]
    leaders = {
        field: sorted(leads, key=leads.__getitem__)[-LEADERS:]
        for field, leads in _leads(everything, ROUNDS, flags, shop).items()
    }
    met = []
    for field, leads in _leads(leaders, LEADER_ROUNDS, flags, shop).items():
        best = max(leads, key=leads.__getitem__)
        met.append(leads[best] <= MOST)
        print(
            f"{'ok' if met[-1] else 'MISS':<5}{field.subject.label}: {name_of(field.best)} takes "
            f"{leads[best]:.3f} times as long as {name_of(best)}, "
            f"the best of {len(everything[field])}"
        )
    return bool(met) and all(met) and not refused


def main(argv: list[str]) -> int:
    parser = Parser(description=__doc__, epilog="Other flags, such as --device, are passed on.")
    parser.add_argument("result", metavar="RESULT.json", type=Path, help="of a search")
    parser.add_argument("--file", type=Path, default=ROOT / "tools/benchmarks/groupings.cu")
    arguments, flags = parser.parse_known_args(argv)
    backend = read_result(arguments.result).runs[0].backend
    kept = Path(tempfile.mkdtemp(prefix="groupings-", dir=arguments.result.parent))
    exit_on_signals()
    with tempfile.TemporaryDirectory(dir=PACKAGE) as build:
        configure(arguments.file, Path(build), for_gpu=backend == "cuda")
        shop = Workshop(Path(build), kept)
        return 0 if check(arguments.result, (f"--backend={backend}", *flags), shop) else 1


if __name__ == "__main__":
    run(main)
