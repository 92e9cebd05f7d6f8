"""The entries of `traces`: what kernels really touch, and what that costs in each layout."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Literal, get_args

from .values import Json

Operation = Literal["load", "store", "atomic"]
Level = Literal["l1", "l2", "dram"]

OPERATIONS: tuple[Operation, ...] = get_args(Operation)
SECTOR_BYTES = 32


@dataclass(frozen=True)
class Counts:
    """Of one cold launch or step, on the scalar path."""

    # By operation: the instructions of whole warps, and the sectors that they touch.
    requests: Mapping[Operation, float]
    sectors: Mapping[Operation, float]
    l2_bytes: float
    dram_bytes: float
    # Atomics of single lanes, and those whose address another lane of the request has too.
    atomics: float
    atomics_same_address: float
    # By level, the time of its traffic at its peak rate.
    busy_ns: Mapping[Level, float]

    def sectors_per_request(self, operation: Operation) -> float:
        return self.sectors[operation] / (self.requests[operation] or 1)


@dataclass(frozen=True)
class Requested:
    """The bytes that all lanes load and store, with repeats."""

    load_bytes: float
    store_bytes: float

    @property
    def total(self) -> float:
        return self.load_bytes + self.store_bytes


@dataclass(frozen=True)
class ColumnUse:
    collection: int
    column: int
    operations: frozenset[Operation]
    # Whether the lanes of a warp take it from records that lie far apart.
    gathered: bool
    requested: Requested


@dataclass(frozen=True)
class TracedKernel:
    name: str
    uses: tuple[ColumnUse, ...]
    # For a program, by collection: what the kernel loads and stores when it is compiled for `aos`.
    on_structs: Mapping[int, Requested]

    def requested_of(self, collection: int) -> Requested:
        """The same in `soa`, which is the layout that is traced."""
        own = [use.requested for use in self.uses if use.collection == collection]
        return Requested(sum(a.load_bytes for a in own), sum(a.store_bytes for a in own))


@dataclass(frozen=True)
class Compiled:
    """What a thread of one kernel takes, and the occupancy that this allows."""

    registers: float
    local_bytes: float
    occupancy: float


@dataclass(frozen=True, eq=False)
class Trace:
    """Of the cells of one group."""

    used_bytes: float
    kernels: tuple[TracedKernel, ...]
    layouts: Mapping[str, Counts]
    # By layout, for a program in which one kernel has most of the traffic: of that kernel.
    compiled: Mapping[str, Compiled]


def _amount(entry: Json, name: str) -> float:
    return entry.get(name) or 0.0


def _counts(entry: Json) -> Counts:
    return Counts(
        requests={name: _amount(entry, f"{name}_requests") for name in OPERATIONS},
        sectors={name: _amount(entry, f"{name}_sectors") for name in OPERATIONS},
        l2_bytes=_amount(entry, "l2_bytes"),
        dram_bytes=_amount(entry, "dram_bytes"),
        atomics=_amount(entry, "atomics"),
        atomics_same_address=_amount(entry, "atomics_same_address"),
        busy_ns={level: _amount(entry, f"{level}_ns") for level in get_args(Level)},
    )


def _requested(entry: Json) -> Requested:
    return Requested(_amount(entry, "load_bytes"), _amount(entry, "store_bytes"))


def _use(entry: Json) -> ColumnUse:
    return ColumnUse(
        int(entry["collection"]),
        int(entry["column"]),
        frozenset(name for name in OPERATIONS if _amount(entry, f"{name}_bytes")),
        entry.get("pattern") == "gathered",
        _requested(entry),
    )


def _kernel(entry: Json) -> TracedKernel:
    on_structs = {int(each["collection"]): _requested(each) for each in entry.get("on_structs", [])}
    uses = tuple(map(_use, entry.get("columns", [])))
    return TracedKernel(entry.get("name", ""), uses, on_structs)


def _main_compiled(kernels: list[Json]) -> dict[str, Compiled]:
    costs = [sum(_amount(c, "cost_ns") for c in k.get("layouts", {}).values()) for k in kernels]
    return {
        layout: Compiled(*(_amount(own, field.name) for field in fields(Compiled)))
        for kernel, cost in zip(kernels, costs, strict=True)
        if cost > sum(costs) / 2
        for layout, own in kernel.get("compiled", {}).items()
    }


def _trace(entry: Json) -> Trace:
    layouts = {name: _counts(counts) for name, counts in entry["layouts"].items()}
    kernels = entry.get("kernels", [])
    used_bytes = _amount(entry, "used_bytes")
    return Trace(used_bytes, tuple(map(_kernel, kernels)), layouts, _main_compiled(kernels))


def read_traces(document: Json) -> dict[str, Trace]:
    """By the group of their rows."""
    return {entry["group"]: _trace(entry) for entry in document.get("traces", [])}
