"""Gives each array of a capture the best name and type that any kernel knows for it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ..results.selecting import grouped
from .entries import Entry
from .files import Capture, Kernel, Launch
from .pointers import LIBRARIES, Names, Reached, allocation_at, follow, in_argument
from .ptx import Image
from .records import MAX_RECORD_BYTES, record_of
from .signatures import name_path, pointed_at
from .stubs import Stub, find_stubs, names_of_parameters, variable_type
from .types import POINTER_BYTES, element, plain_name, size_bytes
from .units import Units

# Code that only moves memory sees any array as one of these.
RAW = ("", "void", "char", "unsigned char", "std::byte")
MAX_PARTS = 1024

Key = TypeVar("Key")


@dataclass(frozen=True)
class Sighting:
    """What one pointer says about an array."""

    array: int
    offset_bytes: int
    names: Names
    type: str
    # 0 without DWARF.
    element_bytes: int = 0
    record: Mapping[str, object] | None = None
    is_of_many: bool = False


def _fits(stub: Stub, launch: Launch) -> bool:
    return list(map(size_bytes, stub.types)) == list(map(len, launch.parameters))


def _roots(launch: Launch, stub: Stub, names: list[str]) -> Iterator[Reached]:
    for content, type_, name in zip(launch.parameters, stub.types, names, strict=True):
        yield from in_argument(launch, content, type_, name)
    for allocation in launch.memory:
        if allocation.variable:
            type_ = element(variable_type(allocation.variable, stub))
            yield Reached(allocation, 0, type_, (name_path(allocation.variable)[-1],))


def _from_dwarf(launch: Launch, stub: Stub, names: list[str]) -> Iterator[Sighting]:
    @cache
    def describe(type_: Entry | None) -> tuple[str, int, Mapping[str, object] | None]:
        record = record_of(type_)
        return plain_name(type_), size_bytes(type_), asdict(record) if record else None

    for each in follow(launch, _roots(launch, stub, names)):
        array, about = each.allocation.array, describe(each.type)
        yield Sighting(array, each.offset_bytes, each.names, *about, each.is_of_many)


def _from_symbols(kernel: Kernel, launch: Launch) -> Iterator[Sighting]:
    types = pointed_at(kernel.symbol)
    if len(types) == len(launch.parameters):
        for content, type_ in zip(launch.parameters, types, strict=True):
            address = int.from_bytes(content[:POINTER_BYTES], "little")
            if type_ and (allocation := allocation_at(launch, address)):
                yield Sighting(allocation.array, address - allocation.base, (), type_)
    for allocation in launch.memory:
        if allocation.variable:
            yield Sighting(allocation.array, 0, (name_path(allocation.variable)[-1],), "")


def _survey(
    capture: Capture, images: Mapping[str, Image]
) -> tuple[list[Sighting], dict[str, list[str]]]:
    """The sightings, those of the longest kernel first, and each kernel's parameters by name."""

    # pyelftools answers a damaged or unusual file with errors of every kind, and no run is lost
    # for the sake of names.
    @cache
    def units_of(binary: Path) -> Units | None:
        with suppress(Exception):
            return Units(binary)
        return None

    found: list[Sighting] = []
    parameters: dict[str, list[str]] = {}
    for kernel in capture.kernels:
        if not (launch := kernel.launch):
            continue
        names = [""] * len(launch.parameters)
        if units := units_of(kernel.binary):
            with suppress(Exception):
                stubs = find_stubs(kernel.symbol, images.get(kernel.image, Image()).entries, units)
                if stub := next((stub for stub in stubs if _fits(stub, launch)), None):
                    if name_path(kernel.symbol)[0] not in LIBRARIES:
                        names = names_of_parameters(kernel.symbol, stub)
                    found.extend(_from_dwarf(launch, stub, names))
        found += _from_symbols(kernel, launch)
        parameters.setdefault(kernel.symbol, names)
    return found, parameters


def _is_aligned(sighting: Sighting) -> bool:
    return sighting.offset_bytes % (sighting.element_bytes or 1) == 0


def _type_of(sightings: list[Sighting]) -> dict[str, object]:
    typed = [each for each in sightings if each.type not in RAW]
    best = min(
        typed or sightings, key=lambda s: (not _is_aligned(s), not s.record, not s.element_bytes)
    )
    # An allocation that is carved into arrays of several types has none. But a pointer to a member
    # of the first record is only another way into the same array.
    others = (each for each in typed if each.element_bytes and each.type != best.type)
    apart = max((abs(each.offset_bytes - best.offset_bytes) for each in others), default=-1)
    # So large a struct holds arrays itself, and is not their element.
    if best.type in ("", "void") or not apart < best.element_bytes <= MAX_RECORD_BYTES:
        return {}
    return {"type": best.type, **(best.record if best.record and _is_aligned(best) else {})}


def _names_of(sightings: list[Sighting], bearers: Counter[Names]) -> Names:
    """Several kernels may call their own array `out`, so a name that no other has is better."""
    named = (each for each in sightings if each.names)
    best = min(
        named,
        key=lambda each: (each.type in RAW, each.offset_bytes > 0, bearers[each.names] > 1),
        default=None,
    )
    return best.names if best else ("",)


def _entries(groups: Mapping[Key, list[Sighting]]) -> dict[Key, dict[str, object]]:
    bearers = Counter(names for own in groups.values() for names in {each.names for each in own})
    paths = {key: _names_of(sightings, bearers) for key, sightings in groups.items()}
    # `old.x` and `new.x`, where `x` would not tell them apart.
    uses = Counter(end[-1] for end in {path[-2:] for path in paths.values()})
    return {
        key: {"name": ".".join(path[-2:]) if uses[path[-1]] > 1 else path[-1]}
        | _type_of(groups[key])
        for key, path in paths.items()
    }


def _parts(sightings: list[Sighting]) -> dict[int, list[dict[str, object]]]:
    """For each allocation that is carved into arrays, an entry for each of those."""
    starts = (sighting for sighting in sightings if not sighting.is_of_many)
    by_place = {
        (array, offset): [replace(each, offset_bytes=0) for each in there]
        for array, own in grouped(starts, lambda each: each.array).items()
        for offset, there in islice(grouped(own, lambda each: each.offset_bytes).items(), MAX_PARTS)
    }
    parts: dict[int, list[dict[str, object]]] = {array: [] for array, at in by_place if at}
    for (array, offset), entry in sorted(_entries(by_place).items()):
        if array in parts:
            parts[array].append({"offset": offset} | entry)
    return parts


def find_names(capture: Capture, images: Mapping[str, Image]) -> dict[str, object]:
    """The entries `arrays` and `parameters` of names.json."""
    sightings, parameters = _survey(capture, images)
    arrays = _entries(dict(sorted(grouped(sightings, lambda each: each.array).items())))
    for array, parts in _parts(sightings).items():
        arrays[array]["parts"] = parts
    return {"arrays": arrays, "parameters": parameters}
