"""Turns the entries of `applications` into typed records."""

from collections.abc import Iterable, Sequence

from .applications import (
    AOS,
    PADDING,
    PITCHED,
    Application,
    Array,
    Copies,
    Form,
    Group,
    Kernel,
    Layouts,
    Member,
    NarrowField,
    Narrowing,
    NarrowSet,
    Process,
    Scalar,
    Scheme,
    Use,
)
from .values import Json


def _positions(values: Iterable[float], among: Sequence[object], what: str) -> tuple[int, ...]:
    positions = tuple(map(int, values))
    if any(position >= len(among) for position in positions):
        raise ValueError(f"in `applications`, a position lies past the end of `{what}`")
    return positions


def _use(entry: Json, columns: Sequence[Json]) -> Use:
    loads, stores = (_positions(entry.get(k, []), columns, "columns") for k in ("loads", "stores"))
    shares = (entry.get(name) or 0.0 for name in ("accesses", "same_record", "neighbours"))
    # A wide load may run over padding, which the kernel has no use for.
    padding = {c for c in (*loads, *stores) if columns[c].get("member") == PADDING}
    return Use(frozenset(loads) - padding, frozenset(stores) - padding, *shares)


def _kernel(entry: Json, arrays: Sequence[Json]) -> Kernel:
    uses = entry.get("uses", [])
    used = _positions((use["array"] for use in uses), arrays, "arrays")
    return Kernel(
        name=entry["name"],
        signature=entry.get("signature", ""),
        launches=int(entry["launches"]),
        seconds=entry["seconds"] or 0.0,
        selected=bool(entry.get("selected", True)),
        obstacle=entry.get("obstacle", ""),
        arrays=_positions(entry.get("arrays", []), arrays, "arrays"),
        uses={i: _use(use, arrays[i]["columns"]) for i, use in zip(used, uses, strict=True)},
    )


def _scheme(name: str, entry: Json, columns: Sequence[Json]) -> Scheme:
    groups = []
    for group in entry["groups"]:
        own = _positions(group["columns"], columns, "columns")
        if len(own) != len(group["offsets"]):
            raise ValueError(f"a group of layout {name:.200} needs an offset for each column")
        placed = sorted(zip(map(int, group["offsets"]), own, strict=True))
        sizes = int(group["stride_bytes"]), int(group.get("alignment", 1))
        groups.append(Group({c: at for at, c in placed}, *sizes, bool(group.get("padded"))))
    tile, pitch_bytes = (int(entry.get(key, 0)) for key in ("tile", "pitch_bytes"))
    return Scheme(entry.get("type", ""), tile, tuple(groups), pitch_bytes)


def _scalar(index: int, entry: Json) -> Scalar:
    return Scalar(
        name=entry["name"],
        member=int(entry.get("member", index)),
        offset_bytes=int(entry["offset_bytes"]),
        size_bytes=int(entry["bytes"]),
        kind=entry.get("kind", "opaque"),
        cpp_type=entry.get("type", ""),
    )


def _copies(entry: Json) -> dict[str, Copies]:
    return {
        direction: Copies(int(entry.get(f"{copy}s", 0)), int(entry.get(f"{copy}_bytes", 0)))
        for direction, copy in (("to", "upload"), ("from", "download"))
    }


def _check(array: Array) -> None:
    if array.is_struct or array.form is Form.SEPARATE:
        _positions((column.member for column in array.columns), array.members, "members")
    if array.form is not Form.RECORDS and not (array.columns and array.record_bytes):
        raise ValueError(f"array {array.name:.200} needs `columns` and `record_bytes`")
    if (pitched := array.layouts.get(PITCHED)) and not (
        0 < array.row_records * array.record_bytes <= pitched.pitch_bytes
    ):
        raise ValueError(f"a row of array {array.name:.200} does not fit its `pitch_bytes`")


def _array(entry: Json, used: frozenset[int]) -> Array:
    columns = tuple(_scalar(*each) for each in enumerate(entry["columns"]))
    members = tuple(
        Member(member["name"], member.get("declaration", ""), _copies(member))
        for member in entry.get("members", [])
    )
    array = Array(
        name=entry["name"],
        names=tuple(dict.fromkeys(entry.get("names", []))),
        instances=int(entry.get("instances", 1)),
        form=Form(entry.get("form", "records")),
        today=entry.get("today", AOS),
        cpp_type=entry.get("type", ""),
        is_struct=bool(entry.get("is_struct")),
        record_bytes=int(entry["record_bytes"]),
        count=int(entry["count"]),
        row_records=int(entry.get("row_records", 0)),
        obstacle=entry.get("obstacle", ""),
        members=members,
        columns=columns,
        layouts={name: _scheme(name, e, entry["columns"]) for name, e in entry["layouts"].items()},
        copies=_copies(entry),
        used=used,
    )
    _check(array)
    return array


def _layouts(names: Sequence[str], arrays: Sequence[Array], what: str) -> Layouts:
    known = (name in (a.today, *a.layouts) for name, a in zip(names, arrays, strict=False))
    if len(names) != len(arrays) or not all(known):
        raise ValueError(f"{what} needs one of its `layouts` for each array")
    return tuple(names)


def _narrow_field(entry: Json, arrays: Sequence[Array]) -> NarrowField:
    (array,) = _positions([entry["array"]], arrays, "arrays")
    lowest, highest = entry.get("lowest"), entry.get("highest")
    return NarrowField(
        array=array,
        name=entry["name"],
        columns=_positions(entry["columns"], arrays[array].columns, "columns"),
        from_type=entry.get("from", ""),
        to_type=entry.get("to", ""),
        extremes=None if lowest is None or highest is None else (lowest, highest),
        saved_bytes=int(entry.get("saved_bytes", 0)),
        obstacle=entry.get("obstacle", ""),
    )


def _narrow_set(entry: Json, fields: Sequence[NarrowField]) -> NarrowSet:
    own = tuple(fields[i] for i in _positions(entry["fields"], fields, "fields"))
    if not own or not all(f.columns and f.from_type and f.to_type for f in own):
        raise ValueError("each of `sets` needs fields that have `columns`, `from` and `to`")
    changed = int(entry.get("changed_integers", 0))
    return NarrowSet(entry["name"], own, entry.get("error"), changed, bool(entry.get("is_few")))


def _narrowing(entry: Json, arrays: Sequence[Array]) -> Narrowing:
    fields = tuple(_narrow_field(field, arrays) for field in entry["fields"])
    sets = tuple(_narrow_set(each, fields) for each in entry["sets"])
    return Narrowing(_layouts(entry["base"], arrays, "`base`"), fields, sets)


def _process(name: str, entry: Json) -> Process:
    return Process(
        name=entry.get("name", name),
        arguments=tuple(entry.get("arguments", [])),
        seconds=entry.get("seconds") or 0.0,
        ending=entry.get("ending", "exited"),
        status=int(entry.get("status", 0)),
        pid=int(entry.get("pid", 0)),
        other_processes=int(entry.get("other_processes", 0)),
        complete=bool(entry.get("complete", True)),
        kernel_filter=entry.get("kernel_filter", ""),
        range=entry.get("range", ""),
    )


def _application(entry: Json) -> Application:
    kernels = tuple(_kernel(kernel, entry["arrays"]) for kernel in entry["kernels"])
    arrays = tuple(
        _array(array, frozenset(c for k in kernels if i in k.uses for c in k.uses[i].columns))
        for i, array in enumerate(entry["arrays"])
    )
    for what, named in (("kernels", kernels), ("arrays", arrays)):
        if len({each.name for each in named}) < len(named):
            raise ValueError(f"two of an application's `{what}` have the same name")
    listed = (_layouts(c, arrays, "each of `candidates`") for c in entry.get("candidates", []))
    candidates = tuple(dict.fromkeys(listed))
    narrowing = _narrowing(entry["narrow"], arrays) if "narrow" in entry else None
    process, notes = _process(entry["name"], entry.get("run", {})), tuple(entry.get("notes", []))
    tried = int(entry.get("tried", 0))
    return Application(entry["name"], process, notes, kernels, arrays, candidates, tried, narrowing)


def read_applications(document: Json) -> tuple[Application, ...]:
    return tuple(map(_application, document.get("applications") or []))
