"""Adds traces and a search to a synthetic result."""

from synthetic import LARGE, Builder, choice_name

WARPS = LARGE // 32
GROUPS = "groups-f0.f1.f2=padded"
GROUPS_TYPE = (
    "layoutbench::Groups<layoutbench::Padded<layoutbench::Fields<&B::f0, &B::f1, &B::f2>>>"
)


def counts(l1=0.1, l2=0.1, dram=0.1, load=(4, 4), store=(2, 4), atomic=(0, 0), **fields):
    """Levels in ms at their peak rate; operations as (requests of a warp, sectors of each)."""
    found = {"l1_ns": l1 * 1e6, "l2_ns": l2 * 1e6, "dram_ns": dram * 1e6}
    found |= {"l2_bytes": l2 * 80 * LARGE, "dram_bytes": dram * 50 * LARGE}
    for name, (requests, sectors) in {"load": load, "store": store, "atomic": atomic}.items():
        found[f"{name}_requests"] = requests * WARPS
        found[f"{name}_sectors"] = requests * sectors * WARPS
    return found | {"atomics": atomic[0] * LARGE} | fields


def kernel(name, *collections):
    """A letter for each column: read, written, updated, atomic or `-`. Capitals are gathered."""
    operations = {"r": ["load"], "w": ["store"], "u": ["load", "store"], "a": ["atomic"]}
    columns = [
        {"collection": k, "column": c, "pattern": "gathered" if use.isupper() else "streamed"}
        | {f"{operation}_bytes": 4 * LARGE for operation in operations[use.lower()]}
        for k, uses in enumerate(collections)
        for c, use in enumerate(uses)
        if use != "-"
    ]
    return {"name": name, "columns": columns}


def add_trace(builder, layouts, *kernels, used=24, group="g"):
    entry = {"group": group, "used_bytes": used * LARGE, "kernels": kernels, "layouts": layouts}
    builder.more.setdefault("traces", []).append(entry)
    return builder


def timed(times_ms, **fields):
    """The workload `drift`, for choices written as "layout" or "layout path"."""
    builder = Builder(noise=0, pin_bytes_per_second=3.35e12).describe("drift")
    for choice, time_ms in times_ms.items():
        layout, path, *_ = *choice.split(), "scalar"
        builder.add(choice_name(f"{layout} argument {path}"), time_ms * 1e6, **fields)
    return builder


def add_search(builder, described, workload="drift", **fields):
    """`described` gains GROUPS: its first three columns together, padded to 16 B."""
    count = len(described["columns"])
    planes = [
        {
            "region": 0,
            "offset_bytes": 16 * LARGE * p,
            "stride_bytes": 4 if p else 16,
            "pitch_bytes": 0,
        }
        for p in range(count - 2)
    ]
    slots = [[0, 4 * c] if c < 3 else [c - 2, 0] for c in range(count)]
    entry = {"type": GROUPS_TYPE, "row_records": LARGE, "planes": planes, "slots": slots}
    described["layouts"] = described["layouts"] | {GROUPS: entry}
    subject = {"workload": workload, "axes": {}, "tried": 96, "ended": "no_gain", **fields}
    builder.more["search"] = {"subjects": [subject]}
    return builder
