"""The entries of `traces`: what kernels really touch, and what that costs in each layout."""

from collections.abc import Mapping
from dataclasses import dataclass

from .values import Json, integer, mapping, number, sequence, text

OPERATIONS = ("load", "store", "atomic")
SECTOR_BYTES = 32


@dataclass(frozen=True)
class Counts:
    """Of one cold launch or step, on the scalar path."""

    # By operation: the instructions of whole warps, and the sectors that they touch.
    requests: Mapping[str, float]
    sectors: Mapping[str, float]
    l2_bytes: float
    dram_bytes: float
    # Atomics of single lanes, and those whose address another lane of the request has too.
    atomics: float
    atomics_same_address: float
    # By level (l1, l2, dram), the time of its traffic at its peak rate.
    busy_ns: Mapping[str, float]

    def sectors_per_request(self, operation: str) -> float:
        return self.sectors[operation] / (self.requests[operation] or 1)


@dataclass(frozen=True)
class Asked:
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
    operations: frozenset[str]
    # Whether the lanes of a warp take it from records that lie far apart.
    gathered: bool
    asked: Asked


@dataclass(frozen=True)
class TracedKernel:
    name: str
    uses: tuple[ColumnUse, ...]
    # For a program, by collection: what the kernel asks for when it is compiled for `aos`.
    on_structs: Mapping[int, Asked]

    def asked_of(self, collection: int) -> Asked:
        """The same in `soa`, which is the layout that is traced."""
        own = [use.asked for use in self.uses if use.collection == collection]
        return Asked(sum(a.load_bytes for a in own), sum(a.store_bytes for a in own))


@dataclass(frozen=True, eq=False)
class Trace:
    """Of the cells of one group."""

    used_bytes: float
    kernels: tuple[TracedKernel, ...]
    layouts: Mapping[str, Counts]


def _amount(entry: Json, name: str) -> float:
    return number(entry.get(name), name) or 0.0


def _objects(entry: Json, name: str) -> list[Json]:
    return [mapping(item, name) for item in sequence(entry.get(name, []), name)]


def _counts(entry: Json) -> Counts:
    return Counts(
        requests={name: _amount(entry, f"{name}_requests") for name in OPERATIONS},
        sectors={name: _amount(entry, f"{name}_sectors") for name in OPERATIONS},
        l2_bytes=_amount(entry, "l2_bytes"),
        dram_bytes=_amount(entry, "dram_bytes"),
        atomics=_amount(entry, "atomics"),
        atomics_same_address=_amount(entry, "atomics_same_address"),
        busy_ns={level: _amount(entry, f"{level}_ns") for level in ("l1", "l2", "dram")},
    )


def _asked(entry: Json) -> Asked:
    return Asked(_amount(entry, "load_bytes"), _amount(entry, "store_bytes"))


def _use(entry: Json) -> ColumnUse:
    return ColumnUse(
        integer(entry.get("collection"), "collection"),
        integer(entry.get("column"), "column"),
        frozenset(name for name in OPERATIONS if _amount(entry, f"{name}_bytes")),
        entry.get("pattern") == "gathered",
        _asked(entry),
    )


def _kernel(entry: Json) -> TracedKernel:
    on_structs = {
        integer(each.get("collection"), "collection"): _asked(each)
        for each in _objects(entry, "on_structs")
    }
    uses = tuple(map(_use, _objects(entry, "columns")))
    return TracedKernel(text(entry.get("name", "")), uses, on_structs)


def _trace(entry: Json) -> Trace:
    kernels = tuple(map(_kernel, _objects(entry, "kernels")))
    layouts = {
        text(name): _counts(mapping(counts, "layouts"))
        for name, counts in mapping(entry.get("layouts"), "layouts").items()
    }
    return Trace(_amount(entry, "used_bytes"), kernels, layouts)


def read_traces(document: Json) -> dict[str, Trace]:
    """By the group of their rows."""
    try:
        return {text(entry.get("group")): _trace(entry) for entry in _objects(document, "traces")}
    except ValueError as error:
        raise ValueError(f"in `traces`: {error}") from None
