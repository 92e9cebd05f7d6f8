"""Accesses that a compiled kernel makes on `soa` views and not on real structs.

They come from how the kernel was ported, so their time says nothing against the layout.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ..results.records import Cell
from ..results.traces import Requested

# An excess is at least this many times the bytes that the kernel accesses on real structs.
LEAST_RATIO = 1.5
# Its extra bytes are also at least this share of all that the step accesses on real structs.
LEAST_SHARE = 0.25


@dataclass(frozen=True)
class Excess:
    kernel: str
    # The name of the record type; empty for a plain array.
    record: str
    on_views: Requested
    on_structs: Requested

    @property
    def extra_bytes(self) -> float:
        return self.on_views.total - self.on_structs.total

    @property
    def ratio(self) -> float:
        return self.on_views.total / self.on_structs.total

    @property
    def has_stores(self) -> bool:
        return self.on_views.store_bytes > LEAST_RATIO * self.on_structs.store_bytes


def find_excess(step: Cell) -> list[Excess]:
    """Of a program's step, the largest first."""
    records = map(step.subject.record_of, range(len(step.subject.collections)))
    names = [record.name if record else "" for record in records]
    found = [
        Excess(kernel.name, name, kernel.requested_of(collection), on_structs)
        for kernel in (step.trace.kernels if step.trace else ())
        for collection, name in enumerate(names)
        if (on_structs := kernel.on_structs.get(collection)) and on_structs.total
    ]
    least_bytes = LEAST_SHARE * sum(excess.on_structs.total for excess in found)
    large = (e for e in found if e.ratio >= LEAST_RATIO and e.extra_bytes >= least_bytes)
    return sorted(large, key=lambda excess: -excess.extra_bytes)


def has_excess(step: Cell, records: Iterable[str]) -> bool:
    """Whether it weighs on these record types. That of a plain array weighs on all of them."""
    return any(excess.record in ("", name) for name in records for excess in find_excess(step))
