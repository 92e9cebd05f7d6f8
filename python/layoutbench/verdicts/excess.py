"""Accesses that a compiled kernel makes on `soa` views and not on real structs.

They are the port's doing, so the time that they take says nothing against the layout.
"""

from dataclasses import dataclass

from ..results.records import Cell
from ..results.traces import Asked

# A kernel asks for so many times the bytes of a collection,
LEAST_RATIO = 1.5
# and the extra ones are this share of all that the step asks for on real structs.
LEAST_SHARE = 0.25


@dataclass(frozen=True)
class Excess:
    kernel: str
    # The name of the record type; empty for a plain array.
    record: str
    on_views: Asked
    on_structs: Asked

    @property
    def extra_bytes(self) -> float:
        return self.on_views.total - self.on_structs.total

    @property
    def ratio(self) -> float:
        return self.on_views.total / self.on_structs.total

    @property
    def has_stores(self) -> bool:
        return self.on_views.store_bytes > LEAST_RATIO * self.on_structs.store_bytes

    def concerns(self, record: str) -> bool:
        return self.record in ("", record)


def find_excess(step: Cell) -> list[Excess]:
    """Of a program's step, the largest first."""
    if not step.trace or not step.program:
        return []
    names = [
        "" if collection.record is None else step.program.records[collection.record].name
        for collection in step.program.collections
    ]
    found = [
        Excess(kernel.name, name, kernel.asked_of(collection), asked)
        for kernel in step.trace.kernels
        for collection, name in enumerate(names)
        if (asked := kernel.on_structs.get(collection)) and asked.total
    ]
    least_bytes = LEAST_SHARE * sum(excess.on_structs.total for excess in found)
    large = (e for e in found if e.ratio >= LEAST_RATIO and e.extra_bytes >= least_bytes)
    return sorted(large, key=lambda excess: -excess.extra_bytes)
