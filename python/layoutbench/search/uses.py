"""Which members each kernel uses."""

from collections.abc import Callable, Sequence

from ..results.values import Json
from .layouts import Use


def _member_of_columns(record: Json) -> list[int]:
    names = [column["member"] for column in record["columns"]]
    positions = {name: position for position, name in enumerate(dict.fromkeys(names))}
    return [positions[name] for name in names]


def declared_use(workload: Json) -> Use:
    """From an entry of `workloads`."""
    columns = list(zip(_member_of_columns(workload), workload["columns"], strict=True))

    def having(*accesses: str) -> frozenset[int]:
        return frozenset(member for member, column in columns if column["access"] in accesses)

    return Use(reads=having("read", "update"), writes=having("write", "update"))


def _traced_use(kernel: Json, record: Json, collections: set[int]) -> Use:
    members = _member_of_columns(record)
    own = [column for column in kernel["columns"] if column["collection"] in collections]

    def having(is_wanted: Callable[[Json], object]) -> frozenset[int]:
        return frozenset(members[column["column"]] for column in own if is_wanted(column))

    return Use(
        reads=having(lambda column: column["load_bytes"] or column["atomic_bytes"]),
        writes=having(lambda column: column["store_bytes"] or column["atomic_bytes"]),
        gathers=having(lambda column: column["pattern"] == "gathered"),
    )


def traced_uses(traces: Sequence[Json], entry: Json) -> list[tuple[Use, ...]]:
    """For each record type of an entry of `workloads` or `programs`."""
    kernels = [kernel for trace in traces for kernel in trace["kernels"]]
    owners = [collection.get("record") for collection in entry.get("collections", [{"record": 0}])]
    return [
        tuple(
            _traced_use(kernel, record, {c for c, owner in enumerate(owners) if owner == position})
            for kernel in kernels
        )
        for position, record in enumerate(entry.get("records", [entry]))
    ]
