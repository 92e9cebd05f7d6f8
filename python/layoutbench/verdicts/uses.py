"""Which fields each kernel uses together, and whether that calls for fields in groups."""

from dataclasses import dataclass

from ..results.records import Cell
from ..results.selecting import grouped
from ..results.subjects import RecordType
from ..results.traces import ColumnUse
from .advice import Advice

# Below this many times the used bytes through L2, groups have little left to save.
WASTEFUL = 1.5


@dataclass(frozen=True)
class RecordUse:
    """What one kernel does to one collection."""

    kernel: str
    record: RecordType
    collection: int
    columns: dict[int, ColumnUse]


def record_uses(cell: Cell) -> list[RecordUse]:
    """Plain arrays are left out, since they have no layout."""
    found = []
    for kernel in cell.trace.kernels if cell.trace else ():
        for index, uses in grouped(kernel.uses, lambda use: use.collection).items():
            if (record := cell.subject.record_of(index)) and record.columns:
                columns = {use.column: use for use in uses if use.column < len(record.columns)}
                name = kernel.name if cell.is_program else cell.kernel
                found.append(RecordUse(name, record, index, columns))
    return found


def _has_no_preset(use: RecordUse, gathered: set[int], has_split: bool) -> bool:
    """`aos` joins all fields, `per_member` those of a member, and `split` those that are used."""
    columns = range(len(use.record.columns))
    members = grouped(columns, lambda column: use.record.columns[column].member)
    joined = [set(columns), *map(set, members.values())]
    if has_split:
        joined.append(set(use.columns))
    return len(gathered) > 1 and gathered not in joined


def gathered_apart(advice: Advice) -> tuple[RecordType, list[int]] | None:
    """Fields that a kernel gathers together at a cost, and that no preset keeps by themselves."""
    if not advice.advised or advice.advised.own_layouts:
        return None
    is_lone_kernel = len(advice.advised.cells) == 1
    for cell in advice.advised.cells:
        if cell.trace and cell.counts and cell.counts.l2_bytes > WASTEFUL * cell.trace.used_bytes:
            for use in record_uses(cell):
                gathered = {index for index, column in use.columns.items() if column.gathered}
                has_split = is_lone_kernel and "split" in use.record.layouts
                if _has_no_preset(use, gathered, has_split):
                    return use.record, sorted(gathered)
    return None
