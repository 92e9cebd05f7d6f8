"""Turns the entries of `benchmarks` and `workloads` into records."""

from collections.abc import Mapping
from dataclasses import replace

from .keys import read_keys
from .programs import Program
from .records import Cell, Column, LayoutMap, Placement, Run, Variant
from .traces import Trace
from .values import Json, boolean, integer, mapping, number, sequence, text

UNIT_NS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
SHORTEST_NS = 1e-6
# These have one copy of the parameters for all streams, which only `launch` rows state.
SHARED_ROUTES = ("constant", "symbol")
# A GPU takes up to this much longer to start one kernel than another, and which one that is changes
# from process to process. Neither a batch of launches nor more rounds average it out.
START_BIAS_NS = 200.0


def _named_cell(row: Json, run: Run) -> Cell:
    row_name = text(row.get("name", ""))
    name = row_name.removesuffix("/manual_time")
    keys = read_keys(row, name)
    if "group" not in row:
        raise ValueError("a row needs a `group`")
    family, workload = keys.pop("family"), keys.pop("workload")
    is_control = keys.pop("control", None) is not None
    group = text(row["group"])
    return Cell(run, name, family, workload, keys, group, is_control, "failed", row_name)


def _layouts(row: Json, cell: Cell) -> tuple[str, ...]:
    if cell.family != "program":
        return ()
    if not cell.program:
        raise ValueError(f"`programs` does not describe {cell.workload}")
    layouts = tuple(map(text, sequence(row.get("layouts"), "layouts")))
    if not layouts or len(layouts) != len(cell.program.records):
        raise ValueError("`layouts` needs one name for each record type of the program")
    return layouts


def read_cell(row: Json, run: Run, programs: Mapping[str, Program]) -> Cell:
    cell = _named_cell(row, run)
    if cell.family == "program" or "collection" in cell.keys:
        cell = replace(cell, program=programs.get(cell.workload))
    if row.get("error_occurred"):
        return replace(cell, message=text(row.get("error_message", "")))
    if row.get("skipped"):
        return replace(cell, status="skipped", message=text(row.get("skip_message", "")))
    if row.get("verified") != 1:
        return replace(cell, message="its result was not verified")

    def optional(name: str) -> float | None:
        return number(row.get(name), name)

    unit = text(row.get("time_unit"))
    if unit not in UNIT_NS:
        raise ValueError(f"`time_unit` is {unit}, not one of {', '.join(UNIT_NS)}")
    time_ns = (optional("real_time") or 0.0) * UNIT_NS[unit]
    rounds = tuple(number(r, "rounds") or 0.0 for r in sequence(row.get("rounds"), "rounds"))
    if not rounds or min(time_ns, *rounds) < SHORTEST_NS:
        return replace(cell, message="its time is zero or not finite")
    if not min(rounds) * 0.999 <= time_ns <= max(rounds) * 1.001:
        raise ValueError(f"`real_time` in {unit} lies outside its `rounds`, which must be in ns")
    bias_ns = START_BIAS_NS if run.backend == "cuda" else 0.0
    flags = set(map(text, sequence(row.get("flags", []), "flags")))
    flags |= {name for name in ("all_nan", "copies_arrays") if boolean(row, name, False)}
    return replace(
        cell,
        status="measured",
        time_ns=time_ns,
        rounds_ns=rounds,
        resolution_ns=max(optional("resolution_ns") or 0.0, bias_ns),
        useful_bytes=optional("useful_bytes"),
        moved_bytes=optional("moved_bytes"),
        items_per_second=optional("items_per_second"),
        footprint_bytes=optional("footprint_bytes"),
        registers=optional("registers"),
        local_bytes=optional("local_bytes"),
        occupancy=optional("occupancy"),
        weight=optional("weight"),
        loop=text(row.get("loop", "")),
        stream_safe=boolean(row, "stream_safe", cell.route not in SHARED_ROUTES),
        flags=frozenset(flags),
        layouts=_layouts(row, cell),
        unchecked=tuple(map(text, sequence(row.get("unchecked", []), "unchecked"))),
    )


def with_trace(cell: Cell, trace: Trace | None) -> Cell:
    """A rate that the trace brings below the memory's peak is no longer in doubt."""
    if not trace or not cell.measured or cell.is_part or cell.family not in ("kernel", "program"):
        return cell
    cell = replace(cell, trace=trace)
    corrected = cell.used_bytes != cell.useful_bytes
    if corrected and (cell.bytes_per_second or 0) <= (cell.run.pin_bytes_per_second or 0):
        return replace(cell, flags=cell.flags - {"above_pin_rate"})
    return cell


def _layout_map(entry: Json, column_count: int) -> LayoutMap:
    planes = sequence(entry.get("planes"), "planes")
    slots = [sequence(slot, "slots") for slot in sequence(entry.get("slots"), "slots")]
    if len(slots) != column_count or any(len(slot) != 2 for slot in slots):
        raise ValueError("`slots` needs one [plane, offset] for each column")
    placements = []
    for index, offset in slots:
        plane = mapping(planes[integer(index, "slots", high=len(planes) - 1)], "planes")
        region, start, stride, pitch = (
            integer(plane.get(name), name)
            for name in ("region", "offset_bytes", "stride_bytes", "pitch_bytes")
        )
        placements.append(Placement(index, region, start + integer(offset, "slots"), stride, pitch))
    row_records = integer(entry.get("row_records"), "row_records", low=1)
    return LayoutMap(text(entry.get("type", "")), row_records, tuple(placements))


def read_record_variants(entry: Json, program: Program) -> list[Variant]:
    """The addresses of each record type of a program. Which columns it uses is not declared."""
    return [
        read_variant({**record, "name": program.name, "axes": {"record": described.name}})
        for record, described in zip(entry["records"], program.records, strict=True)
    ]


def _column(entry: Json, index: int) -> Column:
    name = text(entry.get("name", f"column {index}"))
    size_bytes = integer(entry.get("bytes"), "bytes", low=1)
    return Column(size_bytes, text(entry.get("access", "")), name, text(entry.get("member", name)))


def read_variant(entry: Json) -> Variant:
    listed = sequence(entry.get("columns"), "columns")
    columns = tuple(_column(mapping(c, "columns"), index) for index, c in enumerate(listed))
    return Variant(
        workload=text(entry.get("name", "")),
        axes={text(k): text(v) for k, v in mapping(entry.get("axes") or {}, "axes").items()},
        record_type=text(entry.get("record_type") or entry.get("record", "Record")),
        kernel_type=text(entry.get("kernel_type", "")),
        has_params=boolean(entry, "has_params", True),
        returns=bool(entry.get("returns")),
        grid=boolean(entry, "grid", False),
        columns=columns,
        layouts={
            text(name): _layout_map(mapping(layout, "layouts"), len(columns))
            for name, layout in mapping(entry.get("layouts"), "layouts").items()
        },
    )
