"""What to search for, from the result of the presets: a workload or program at one of its axes."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..results.reading import read_result
from ..results.records import AOS, SOA, Cell
from ..results.selecting import grouped
from ..results.values import Json
from ..verdicts.advice import Advice
from ..verdicts.choices import quickest, weight
from ..verdicts.judging import judge
from ..verdicts.stats import SMALLEST_GAP
from .layouts import Candidate, Layout, Proposal, Record, Use
from .uses import declared_use, traced_uses

# Gives the layouts for proposals or names. It takes a workload, its first record type, and the
# position of the record type that is meant.
Describe = Callable[[str, str, int, Sequence[Proposal | str]], list[Layout]]


@dataclass(frozen=True, eq=False)
class Subject:
    workload: str
    axes: dict[str, str]
    is_program: bool
    # The program, or one kernel of the workload.
    cpp_type: str
    records: tuple[Record, ...]
    guided_by: str
    # A cell of each kernel on its fastest route. It gives the size and the other keys.
    fastest: tuple[Cell, ...]
    # Those of the baseline and of the advice as well.
    final_routes: frozenset[str]
    # The time of each listed layout, in ns.
    listed: dict[Candidate, float]
    # The file and the weight of each kernel's trace, or of the step's.
    traces: tuple[tuple[Path, float], ...] = ()

    @property
    def label(self) -> str:
        return "/".join([self.workload, *(f"{key}:{value}" for key, value in self.axes.items())])

    @property
    def routes(self) -> frozenset[str]:
        return frozenset(cell.route for cell in self.fastest)

    @property
    def plain(self) -> list[Candidate]:
        """All `aos` and all `soa`."""
        return [tuple(record.listed[name] for record in self.records) for name in (AOS, SOA)]


def _record(entry: Json, uses: tuple[Use, ...] | None, listed: Iterable[Layout]) -> Record:
    members = grouped(entry["columns"], lambda column: column["member"]).values()
    member_bytes = tuple(sum(column["bytes"] for column in columns) for columns in members)
    return Record(entry["record_type"], member_bytes, uses, {each.name: each for each in listed})


def _starting_cells(advice: Advice) -> tuple[Cell, ...]:
    """A route that leads by chance would be one more for the final to compile."""
    fastest, advised = quickest(advice.choices), advice.advised
    if advised and advised.time_ns <= fastest.time_ns * (1 + SMALLEST_GAP):
        return advised.cells
    return fastest.cells


def _subject(advice: Advice, document: Json, folder: Path, describe: Describe) -> Subject:
    fastest = _starting_cells(advice)
    entries = [
        entry
        for cell in fastest
        for entry in document["programs" if advice.is_program else "workloads"]
        if entry["name"] == cell.workload and entry["axes"] == dict(cell.axes)
    ]
    types = entries[0].get("records", entries[:1])
    declared = None if advice.is_program else tuple(map(declared_use, entries))
    first_type = types[0]["record_type"]
    records = tuple(
        _record(entry, declared, describe(advice.workload, first_type, k, list(entry["layouts"])))
        for k, entry in enumerate(types)
    )
    by_group = {trace["group"]: trace for trace in document.get("traces", [])}
    traces = [by_group[cell.group] for cell in fastest if cell.group in by_group]
    if len(traces) < len(fastest):
        traces = []
    if traces:
        uses = traced_uses(traces, entries[0])
        records = tuple(replace(r, uses=own) for r, own in zip(records, uses, strict=True))
    listed: dict[Candidate, float] = {}
    for choice in sorted(advice.choices, key=lambda choice: choice.time_ns):
        candidate = tuple(r.listed[name] for r, name in zip(records, choice.layouts, strict=True))
        listed.setdefault(candidate, choice.time_ns)
    shown = [
        *fastest,
        *(c for each in (advice.advised, advice.baseline) if each for c in each.cells),
    ]
    return Subject(
        workload=advice.workload,
        axes=dict(advice.axes),
        is_program=advice.is_program,
        cpp_type=entries[0]["program_type" if advice.is_program else "kernel_type"],
        records=records,
        guided_by="trace" if traces else "measuring" if advice.is_program else "declared",
        fastest=fastest,
        final_routes=frozenset(cell.route for cell in shown),
        listed=listed,
        traces=tuple(
            (folder / t["file"], weight(c)) for t, c in zip(traces, fastest, strict=False)
        ),
    )


def read_subjects(path: Path, describe: Describe) -> tuple[list[Subject], list[Advice]]:
    """Also gives the advice that was refused, for which there is nothing to start from."""
    advice = judge(read_result(path)).advice
    document = json.loads(path.read_bytes())
    subjects = [_subject(each, document, path.parent, describe) for each in advice if each.advised]
    return subjects, [each for each in advice if not each.advised]
