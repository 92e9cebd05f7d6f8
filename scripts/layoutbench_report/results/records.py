"""The result file as typed records. docs/result-format.md defines the fields."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Axes = tuple[tuple[str, str], ...]

# What a user has before changing anything, and so what gains are stated against.
BASELINES = {"layout": "aos", "route": "argument", "path": "scalar"}
MATRIX_KEYS = frozenset({"layout", "route", "path", "cache", "n", "part", "launches"})


@dataclass(frozen=True, eq=False)
class Run:
    """The context of one file: a whole run or one shard of it."""

    source: str
    backend: str
    gpu: str
    l2_bytes: float | None
    ceilings: Mapping[str, float]
    shard_index: int
    shard_count: int
    complete: bool
    profile: bool
    context: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Cell:
    run: Run
    name: str
    family: str
    workload: str
    keys: Mapping[str, str]
    group: str
    is_control: bool
    status: Literal["measured", "skipped", "failed"]
    message: str = ""
    time_ns: float = 0.0
    rounds_ns: tuple[float, ...] = ()
    resolution_ns: float = 0.0
    useful_bytes: float | None = None
    moved_bytes: float | None = None
    items_per_second: float | None = None
    footprint_bytes: float | None = None
    registers: float | None = None
    local_bytes: float | None = None
    occupancy: float | None = None
    weight: float | None = None
    loop: str = ""
    stream_safe: bool = True
    flags: frozenset[str] = frozenset()

    def key(self, name: str) -> str:
        return self.keys.get(name, "")

    @cached_property
    def n(self) -> int:
        return int(self.key("n") or 0)

    @cached_property
    def axes(self) -> Axes:
        """The workload's own keys, for a `kernel` or `step` cell."""
        return tuple(item for item in self.keys.items() if item[0] not in MATRIX_KEYS)

    @property
    def measured(self) -> bool:
        return self.status == "measured"

    @property
    def rankable(self) -> bool:
        return self.measured and "above_pin_rate" not in self.flags

    @property
    def is_choice(self) -> bool:
        """Controls and hand-written twins check the suite; a user cannot adopt them."""
        return not self.is_control and not self.key("path").endswith("_twin")

    @property
    def bytes_per_second(self) -> float | None:
        return self.useful_bytes / self.time_ns * 1e9 if self.useful_bytes else None

    @property
    def bus_direction(self) -> str:
        """`h2d` or `d2h` where the time depends on the bus, else empty."""
        if self.key("to") == "host_aos" or self.key("part") == "down":
            return "d2h"
        if self.key("from") == "host_aos" or self.key("part") in ("up", "whole"):
            return "h2d"
        return (self.key("direction") or "h2d") if self.family == "transfer" else ""

    @property
    def ceiling(self) -> float | None:
        """Bytes per second that this cell's own file measured for the link that it uses."""
        if self.family in ("ceiling", "launch"):
            return None
        return self.run.ceilings.get(self.bus_direction or "device_copy")

    @property
    def share_of_ceiling(self) -> float | None:
        rate = self.bytes_per_second
        return rate / self.ceiling if rate and self.ceiling else None


@dataclass(frozen=True)
class Placement:
    """Where a layout puts one column."""

    region: int
    offset_bytes: int
    stride_bytes: int
    pitch_bytes: int


@dataclass(frozen=True)
class LayoutMap:
    cpp_type: str
    row_records: int
    placements: tuple[Placement, ...]


@dataclass(frozen=True)
class Column:
    size_bytes: int
    access: str


@dataclass(frozen=True)
class Variant:
    """An entry of `workloads`."""

    workload: str
    axes: Mapping[str, str]
    record: str
    columns: tuple[Column, ...]
    layouts: Mapping[str, LayoutMap]


@dataclass(frozen=True, eq=False)
class Result:
    """One run on one kind of device, from one file or from its shards."""

    label: str
    runs: tuple[Run, ...]
    cells: tuple[Cell, ...]
    variants: tuple[Variant, ...]

    @property
    def missing_shards(self) -> list[int]:
        present = {run.shard_index for run in self.runs}
        return [i for i in range(1, self.runs[0].shard_count + 1) if i not in present]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Items by key, both in order of first appearance."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def ordered(values: Iterable[str]) -> list[str]:
    """The distinct values of a key: ascending if all are numbers, else as they first appear."""
    distinct = list(dict.fromkeys(values))
    return sorted(distinct, key=int) if all(v.isdecimal() for v in distinct) else distinct


def large_size(cell_counts: Mapping[int, int]) -> int | None:
    """The largest size that has most of the cells: a few huge ones must not speak for all."""
    most = max(cell_counts.values(), default=0)
    return max((n for n, count in cell_counts.items() if count > most / 2), default=None)


def at_largest_size(cells: list[Cell]) -> list[Cell]:
    n = large_size(Counter(cell.n for cell in cells if cell.measured))
    return [cell for cell in cells if cell.n == n]


def on_main_route(cells: list[Cell]) -> list[Cell]:
    """The cells on the route that has the most measured ones, and those that have no route."""
    routes = grouped((c for c in cells if c.key("route") and c.measured), lambda c: c.key("route"))
    usual = BASELINES["route"]
    main = max(routes, key=lambda route: (len(routes[route]), route == usual), default=usual)
    return [cell for cell in cells if cell.key("route") in (main, "")]
