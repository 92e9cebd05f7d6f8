"""The entry `applications`: the kernels of an unchanged program, and its arrays."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum

AOS, PITCHED, CONSTANT, GLOBAL = "aos", "pitched", "constant", "global"
# The key of a row that times narrower storage.
NARROW = "narrow"
# The `member` of a struct's padding.
PADDING = -1
# What a result calls an array whose name is not known.
NUMBERED = re.compile(r"(array|argument)\d+")

# A layout for each array of an application, or for each array of one of its kernels.
Layouts = tuple[str, ...]


class Form(Enum):
    """How the application keeps an array today."""

    RECORDS = "records"
    # Plain arrays that are read at the same index. Each is a column.
    SEPARATE = "separate"
    # `a[k * n + i]`, with a column for each k.
    ROWS = "rows"
    PLAIN = "plain"
    # A `__constant__` variable or a kernel's argument that is indexed at run time.
    TABLE = "table"


@dataclass(frozen=True)
class Process:
    """The one run in which the application was watched."""

    name: str
    arguments: tuple[str, ...]
    seconds: float
    ending: str
    status: int
    pid: int
    other_processes: int
    # False if the process ended before it had saved all that it saw.
    complete: bool
    kernel_filter: str
    range: str


@dataclass(frozen=True)
class Use:
    """What one kernel does with one array."""

    loads: frozenset[int]
    stores: frozenset[int]
    accesses: float
    same_record: float
    neighbours: float

    @property
    def columns(self) -> frozenset[int]:
        return self.loads | self.stores

    @property
    def scattered(self) -> float:
        return 1 - self.same_record - self.neighbours


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str
    signature: str
    launches: int
    seconds: float
    selected: bool
    obstacle: str
    # With an obstacle, those that it may touch.
    arrays: tuple[int, ...]
    uses: Mapping[int, Use]

    @property
    def is_replayed(self) -> bool:
        return self.selected and not self.obstacle

    @property
    def mean_ns(self) -> float:
        return self.seconds * 1e9 / max(1, self.launches)

    def own(self, layouts: Layouts) -> Layouts:
        """Of a layout for each array of the application, those of this kernel's arrays."""
        return tuple(layouts[array] for array in self.arrays)

    def touches(self, array: int, columns: Iterable[int]) -> bool:
        return array in self.uses and not self.uses[array].columns.isdisjoint(columns)


@dataclass(frozen=True)
class Copies:
    count: int
    size_bytes: int


@dataclass(frozen=True)
class Member:
    name: str
    declaration: str
    # Of one of several separate arrays.
    copies: Mapping[str, Copies]


@dataclass(frozen=True)
class Scalar:
    """A column of a record."""

    name: str
    member: int
    offset_bytes: int
    size_bytes: int
    kind: str
    cpp_type: str


@dataclass(frozen=True)
class Group:
    """Columns that lie side by side."""

    # By column, in rising order of the offsets.
    offsets: Mapping[int, int]
    stride_bytes: int
    alignment: int
    padded: bool


@dataclass(frozen=True)
class Scheme:
    """Where a layout puts the columns of one array."""

    cpp_type: str
    tile: int
    groups: tuple[Group, ...]
    pitch_bytes: int


@dataclass(frozen=True, eq=False)
class Array:
    """One or more arrays of the application that share a layout."""

    name: str
    # Empty where the source names none of its instances.
    names: tuple[str, ...]
    instances: int
    form: Form
    # The layout that the application has.
    today: str
    cpp_type: str
    is_struct: bool
    record_bytes: int
    count: int
    # The width of a grid whose rows do not start aligned, or 0.
    row_records: int
    obstacle: str
    members: tuple[Member, ...]
    columns: tuple[Scalar, ...]
    layouts: Mapping[str, Scheme]
    # By the `direction` of the conversion that they would need.
    copies: Mapping[str, Copies]
    # The columns that any kernel touches.
    used: frozenset[int]

    @property
    def is_named(self) -> bool:
        """False where the result only numbers it, as in `array3`."""
        if self.form is Form.SEPARATE:
            return not any(NUMBERED.fullmatch(column.name) for column in self.columns)
        return not NUMBERED.fullmatch(self.name) if self.form is Form.TABLE else bool(self.names)

    @property
    def has_two_states(self) -> bool:
        """Whether each of separate arrays swaps with a second one."""
        return self.form is Form.SEPARATE and self.instances > len(self.columns)

    @property
    def size_bytes(self) -> int:
        if self.form is Form.SEPARATE:
            return self.count * sum(column.size_bytes for column in self.columns)
        return self.count * self.record_bytes

    def copies_to_convert(self, layout: str) -> dict[str, Copies]:
        """By direction. CUDA's own copies reach constant memory and pitched rows."""
        if layout in (self.today, CONSTANT, GLOBAL, PITCHED):
            return {}
        moved = [self.copies]
        if self.form is Form.SEPARATE and self.layouts[layout].tile:
            moved = [member.copies for member in self.members]
        elif self.form is Form.SEPARATE:
            joined = (group for group in self.layouts[layout].groups if len(group.offsets) > 1)
            moved = [self.members[self.columns[c].member].copies for g in joined for c in g.offsets]
        return {
            direction: Copies(count, sum(each[direction].size_bytes for each in moved))
            for direction in self.copies
            if (count := sum(each[direction].count for each in moved))
        }

    def fields(self, group: Group) -> list[int]:
        """The group's columns, less the struct's padding."""
        return [column for column in group.offsets if self.columns[column].member != PADDING]

    def columns_of(self, member: int) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.member == member]


@dataclass(frozen=True, eq=False)
class NarrowField:
    """Columns of one array that might be stored in fewer bytes."""

    array: int
    name: str
    columns: tuple[int, ...]
    from_type: str
    to_type: str
    # The lowest and the highest value in the saved launches.
    extremes: tuple[float, float] | None
    saved_bytes: int
    obstacle: str


@dataclass(frozen=True)
class NarrowSet:
    """Fields that were narrowed together."""

    name: str
    fields: tuple[NarrowField, ...]
    # A share of the largest value of the result that changed most. None if it is not known.
    error: float | None
    changed_integers: int
    is_few: bool


@dataclass(frozen=True)
class Narrowing:
    # The layouts in which the fields were narrowed.
    base: Layouts
    fields: tuple[NarrowField, ...]
    sets: tuple[NarrowSet, ...]


@dataclass(frozen=True, eq=False)
class Application:
    name: str
    process: Process
    notes: tuple[str, ...]
    kernels: tuple[Kernel, ...]
    arrays: tuple[Array, ...]
    candidates: tuple[Layouts, ...]
    tried: int
    # Only with --narrow.
    narrowing: Narrowing | None

    @property
    def selected_seconds(self) -> float:
        """The time that the advice is for."""
        return sum(kernel.seconds for kernel in self.kernels if kernel.selected)

    @property
    def kernel_seconds(self) -> float:
        return sum(kernel.seconds for kernel in self.kernels)

    @property
    def today(self) -> Layouts:
        return tuple(array.today for array in self.arrays)

    @property
    def in_question(self) -> list[int]:
        """The arrays that the advice speaks of. Other plain ones are there only to be narrowed."""
        changed = {index for layouts in self.candidates for index in self.changes(layouts)}
        return [i for i, a in enumerate(self.arrays) if a.form is not Form.PLAIN or i in changed]

    def changes(self, layouts: Layouts, kernel: Kernel | None = None) -> dict[int, str]:
        """By array, the layouts that differ from today's; with a kernel, among its arrays."""
        among = kernel.arrays if kernel else range(len(layouts))
        return {i: layouts[i] for i in among if layouts[i] != self.arrays[i].today}

    def row_layouts(self, keys: Mapping[str, str]) -> dict[int, str]:
        """By array, the layouts that a row's keys name. Empty if they name nothing known."""
        arrays = [i for i, array in enumerate(self.arrays) if array.name == keys.get("array")]
        arrays += [i for k in self.kernels if k.name == keys.get("kernel") for i in k.arrays]
        names = keys.get("layout", "").split(",")
        names = names * len(arrays) if len(names) == 1 else names
        return dict(zip(arrays, names, strict=True)) if len(names) == len(arrays) else {}

    def row_changes(self, keys: Mapping[str, str]) -> dict[int, str]:
        return {i: name for i, name in self.row_layouts(keys).items() if name != self.today[i]}

    def row_meaning(self, keys: Mapping[str, str]) -> object:
        """What a row's keys stand for. Each run has its own `groups1` and `narrow1`."""
        placed = [
            (self.arrays[i].name, scheme and (scheme.tile, scheme.pitch_bytes, scheme.groups))
            for i, name in self.row_changes(keys).items()
            for scheme in [self.arrays[i].layouts.get(name)]
        ]
        sets = self.narrowing.sets if self.narrowing else ()
        fields = (field for each in sets if each.name == keys.get(NARROW) for field in each.fields)
        return placed, {(self.arrays[f.array].name, f.columns, f.to_type) for f in fields}
