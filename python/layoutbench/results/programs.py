"""The entries of `programs`: the types and collections of each."""

from collections.abc import Mapping
from dataclasses import dataclass

from .values import Json, integer, mapping, sequence, text


@dataclass(frozen=True)
class RecordType:
    name: str
    cpp_type: str
    # By the name of a layout, the C++ type that adopts it.
    layout_types: Mapping[str, str]


@dataclass(frozen=True)
class Collection:
    cpp_type: str
    # An index into the program's records. A plain array has none.
    record: int | None
    # Of its parameter in `step`. Empty where the source did not show one.
    name: str


@dataclass(frozen=True)
class Program:
    name: str
    cpp_type: str
    # Whether `step` launches through the library, and so has routes.
    takes_on: bool
    records: tuple[RecordType, ...]
    collections: tuple[Collection, ...]


def _record_type(entry: Json, all_entries: list[Json]) -> RecordType:
    cpp_type = text(entry.get("record_type", ""))
    name = entry.get("record")
    is_distinct = name and sum(other.get("record") == name for other in all_entries) == 1
    layout_types = {
        text(layout): text(mapping(found, "layouts").get("type", ""))
        for layout, found in mapping(entry.get("layouts"), "layouts").items()
    }
    return RecordType(text(name) if is_distinct else cpp_type, cpp_type, layout_types)


def _collection(entry: Json, record_count: int) -> Collection:
    record = (
        integer(entry["record"], "record", high=record_count - 1) if "record" in entry else None
    )
    return Collection(text(entry.get("type", "")), record, text(entry.get("name", "")))


def read_program(entry: Json) -> Program:
    records, collections = (
        [mapping(item, name) for item in sequence(entry.get(name), name)]
        for name in ("records", "collections")
    )
    return Program(
        name=text(entry.get("name", "")),
        cpp_type=text(entry.get("program_type", "")),
        takes_on=entry.get("takes") == "on",
        records=tuple(_record_type(record, records) for record in records),
        collections=tuple(_collection(collection, len(records)) for collection in collections),
    )
