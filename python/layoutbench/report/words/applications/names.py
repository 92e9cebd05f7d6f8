"""Arrays and their layouts under the user's own names."""

from collections.abc import Iterable

from ....results.applications import (
    CONSTANT,
    GLOBAL,
    PITCHED,
    Application,
    Array,
    Form,
    Group,
    Kernel,
    Scheme,
)
from ....results.records import SOA
from ....results.selecting import grouped
from ...declarations.packing import packed_groups
from ...declarations.plain_arrays import shape
from ...declarations.spelling import element_bytes, element_type, scalar_bytes
from ...declarations.structs import is_padded_whole
from .. import terms, units

MOST_NAMES, MOST_FIELDS, MOST_GROUPS = 3, 6, 3
# Each can follow `as`.
LAYOUTS = {
    SOA: "SoA",
    "per_member": "an array for each member",
    "packed": "one struct",
    PITCHED: "pitched rows",
    CONSTANT: "a __constant__ array",
    GLOBAL: "a table in global memory",
}


def array_names(array: Array) -> str:
    """`stress, strain`, or `array1 and 2 more` where not all that share the layout are named."""
    if array.form is Form.SEPARATE:
        own = [column.name for column in array.columns]
        return units.listed(own, MOST_FIELDS) if own[MOST_FIELDS:] else ", ".join(own)
    names = (array.names or (array.name,))[:MOST_NAMES]
    more = max(array.instances, len(array.names)) - len(names)
    return ", ".join(names) + (f" and {more} more" if more > 0 else "")


def short_name(array: Array) -> str:
    """`particles`, or `x and 3 more`."""
    if array.form is Form.SEPARATE:
        return units.first_and_more(array.columns[0].name, len(array.columns))
    return array.name


def _contents(array: Array) -> str:
    if array.form is Form.SEPARATE:
        each = "pairs of arrays" if array.has_two_states else "arrays"
        return f"{len(array.columns)} {each} of {units.count(array.count)}"
    if array.form is Form.TABLE:
        where = "in constant memory" if array.today == CONSTANT else "in a kernel's argument"
        return units.joined(array.cpp_type, f"{units.size(array.size_bytes)} {where}")
    if size := element_bytes(array):
        width = array.record_bytes // size
        indices = f"[{width}][n]" if array.form is Form.ROWS else f"[n][{width}]"
        return element_type(array) + indices
    if array.form is Form.PLAIN and array.row_records:
        grid = f"{array.count // array.row_records} rows of {array.row_records}"
        return units.joined(array.cpp_type, grid)
    if array.form is Form.PLAIN and scalar_bytes(array.cpp_type) == array.record_bytes:
        return f"{array.cpp_type}[{array.count}]"
    if array.form is Form.PLAIN:
        return units.joined(array.cpp_type, units.size(array.size_bytes))
    return units.joined(array.cpp_type, f"{units.count(array.count)} of {array.record_bytes} B")


def data(array: Array) -> str:
    """`particles: Particle, 16.8 M of 40 B` or `stress, strain: double[n][8]`."""
    return f"{array_names(array)}: {_contents(array)}"


def _field_names(array: Array, group: Group) -> list[str]:
    """A member stands for its columns where all of them are here."""
    if size := element_bytes(array):
        return [f"[{array.columns[c].offset_bytes // size}]" for c in group.offsets]
    if not array.is_struct:
        return [array.columns[c].name for c in group.offsets]
    names = []
    for member, own in grouped(array.fields(group), lambda c: array.columns[c].member).items():
        is_whole = len(own) == len(array.columns_of(member)) and array.members[member].name
        names += [array.members[member].name] if is_whole else [array.columns[c].name for c in own]
    return names


def _box(array: Array, group: Group) -> str:
    names = _field_names(array, group)
    if len(names) > MOST_FIELDS:
        names = [*names[: MOST_FIELDS - 1], f"and {len(names) - MOST_FIELDS + 1} more"]
    return f"{{{' '.join(names)}}}{' padded' if group.padded else ''}"


def _boxes(array: Array, groups: list[Group]) -> list[str]:
    more = [units.plural(len(groups) - MOST_GROUPS, "more group")] if groups[MOST_GROUPS:] else []
    return [*(_box(array, group) for group in groups[:MOST_GROUPS]), *more]


def _joined(array: Array, scheme: Scheme) -> list[Group]:
    return [group for group in scheme.groups if len(array.fields(group)) > 1]


def _packing(array: Array, scheme: Scheme) -> str:
    groups = packed_groups(array, scheme)
    if len(groups) == len(scheme.groups) == 1:
        return f"pack into one struct of {groups[0].stride_bytes} B"
    rest = "the others stay" if len(groups) < len(scheme.groups) else ""
    return f"pack {units.joined(*_boxes(array, groups), rest)}"


def change(array: Array, layout: str) -> str:
    """`SoA`, `double[8][n]` or `{x y z}, other fields apart`."""
    if layout == array.today:
        return "keep"
    scheme = array.layouts[layout]
    if layout in (CONSTANT, GLOBAL):
        return f"move to {layout} memory"
    if layout == PITCHED:
        return f"pad rows from {array.row_records} to {scheme.pitch_bytes // array.record_bytes}"
    if array.form is Form.SEPARATE and not scheme.tile:
        return _packing(array, scheme)
    if reordered := shape(array, scheme):
        return reordered
    if is_padded_whole(array, scheme):
        (whole,) = scheme.groups
        grows = whole.stride_bytes > array.record_bytes
        return f"pad each to {whole.stride_bytes} B" if grows else f"align to {whole.alignment} B"
    if layout == "per_member":
        return "an array for each member"
    groups = [group for group in scheme.groups if array.fields(group)]
    joined = _joined(array, scheme)
    tiles = terms.tiles(f"aosoa{scheme.tile}") if scheme.tile else ""
    if not joined:
        return tiles or "SoA"
    rest = "other fields apart" if len(joined) < len(groups) else ""
    return units.joined(*_boxes(array, joined), rest, tiles and f"in {tiles}")


def layout_name(array: Array, layout: str) -> str:
    """One that can follow `as`."""
    if array.form is Form.ROWS and (reordered := shape(array, array.layouts[layout])):
        return reordered
    if layout.startswith("groups") and (joined := _joined(array, array.layouts[layout])):
        return " ".join(_boxes(array, joined))
    return LAYOUTS.get(layout) or terms.tiles(layout) or terms.LAYOUTS.get(layout, layout)


def changes(application: Application, layouts: Iterable[tuple[int, str]]) -> str:
    """`particles as SoA and cells as groups1`."""
    arrays = ((application.arrays[i], layout) for i, layout in layouts)
    each = [f"{short_name(array)} as {layout_name(array, layout)}" for array, layout in arrays]
    return units.listed(each, MOST_NAMES)


def share_of_time(application: Application, kernels: Iterable[Kernel]) -> str:
    seconds = sum(kernel.seconds for kernel in kernels)
    return units.percent(seconds / application.selected_seconds if seconds else 0)


def speed(time_ratio: float) -> str:
    """For a new time over the old one."""
    if time_ratio < 1:
        return f"{units.factor(1 / time_ratio)} faster"
    return f"{units.factor(time_ratio)} slower"
