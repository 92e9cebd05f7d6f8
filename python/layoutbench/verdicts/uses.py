"""Which fields each kernel uses together, and whether that calls for fields in groups."""

from dataclasses import dataclass

from ..results.records import Cell, Variant
from ..results.selecting import grouped
from ..results.traces import ColumnUse
from .advice import Advice

# Below this many times the used bytes through L2, groups have little left to save.
WASTEFUL = 1.5


@dataclass(frozen=True)
class RecordUse:
    """What one kernel does to one collection."""

    kernel: str
    variant: Variant
    collection: int
    columns: dict[int, ColumnUse]


def record_variants(cell: Cell, variants: list[Variant]) -> list[Variant | None]:
    """The description of each record type of this cell."""
    if not cell.program:
        return [next((variant for variant in variants if variant.describes(cell)), None)]
    by_name = {variant.axes.get("record"): variant for variant in variants}
    return [by_name.get(name) for name in cell.record_names]


def record_uses(cell: Cell, variants: list[Variant]) -> list[RecordUse]:
    """Plain arrays are left out, since they have no layout."""
    described = record_variants(cell, variants)
    records = [c.record for c in cell.program.collections] if cell.program else [0]
    found = []
    for kernel in cell.trace.kernels if cell.trace else ():
        for index, uses in grouped(kernel.uses, lambda use: use.collection).items():
            record = records[index] if index < len(records) else None
            if record is not None and (variant := described[record]):
                columns = {use.column: use for use in uses if use.column < len(variant.columns)}
                name = kernel.name if cell.program else cell.kernel
                found.append(RecordUse(name, variant, index, columns))
    return found


def _has_no_preset(use: RecordUse, gathered: set[int], alone: bool) -> bool:
    """`aos` joins all fields, `per_member` those of a member, and `split` a lone body's."""
    members = grouped(range(len(use.variant.columns)), lambda c: use.variant.columns[c].member)
    joined = [set(range(len(use.variant.columns))), *map(set, members.values())]
    return len(gathered) > 1 and gathered not in joined + [set(use.columns)] * alone


def gathered_apart(advice: Advice, variants: list[Variant]) -> tuple[Variant, list[int]] | None:
    """Fields that a kernel gathers together at a cost, and that no preset keeps by themselves."""
    if not advice.advised or advice.advised.own_layouts:
        return None
    alone = len(advice.advised.cells) == 1 and not advice.is_program
    for cell in advice.advised.cells:
        if cell.trace and cell.counts and cell.counts.l2_bytes > WASTEFUL * cell.trace.used_bytes:
            for use in record_uses(cell, variants):
                gathered = {index for index, column in use.columns.items() if column.gathered}
                if _has_no_preset(use, gathered, alone):
                    return use.variant, sorted(gathered)
    return None
