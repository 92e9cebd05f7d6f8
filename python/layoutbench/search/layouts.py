"""Layouts as values that can be changed, named as in results, and written in C++."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..results.records import AOS, SOA
from ..verdicts.choices import PRESETS

PRESET_TILES = (32, 128)
VECTOR_BYTES = 16


@dataclass(frozen=True)
class Member:
    name: str
    size_bytes: int
    columns: int = 1


@dataclass(frozen=True, order=True)
class Group:
    """An array of structs. Its members are positions in the record, in rising order."""

    members: tuple[int, ...]
    padded: bool = False


def group(members: Iterable[int], padded: bool = False) -> Group:
    return Group(tuple(sorted(set(members))), padded)


@dataclass(frozen=True)
class Layout:
    name: str
    cpp_type: str = field(compare=False)
    # Where it is a matter of groups alone. A column in none of them has an array of its own.
    groups: tuple[Group, ...] | None = field(default=None, compare=False)
    tile: int = field(default=0, compare=False)
    is_preset: bool = field(default=False, compare=False)

    @property
    def complexity(self) -> int:
        """How much there is to write and to understand: nothing for a preset."""
        if self.is_preset:
            return 0
        return 1 + sum(1 + len(each.members) + each.padded for each in self.groups or ())


# A layout for each record type.
Candidate = tuple[Layout, ...]


def name_of(candidate: Candidate) -> str:
    """The value of the key `layout`."""
    names = [layout.name for layout in candidate]
    return names[0] if len(set(names)) == 1 else ",".join(names)


def complexity(candidate: Candidate) -> int:
    return sum(layout.complexity for layout in candidate)


def tiled(tile: int) -> Layout:
    if tile in PRESET_TILES:
        return Layout(f"aosoa{tile}", f"layoutbench::Aosoa{tile}", tile=tile, is_preset=True)
    return Layout(f"aosoa{tile}", f"layoutbench::Aosoa<{tile}>", tile=tile)


@dataclass(frozen=True)
class Use:
    """The members that one kernel reads and writes, and those of them that it finds at random."""

    reads: frozenset[int]
    writes: frozenset[int]
    gathers: frozenset[int] = frozenset()

    @property
    def members(self) -> frozenset[int]:
        return self.reads | self.writes


@dataclass(frozen=True)
class Record:
    cpp_type: str
    members: tuple[Member, ...]
    # One for each kernel; None where nothing is known of the kernels.
    uses: tuple[Use, ...] | None = None
    # The presets and the user's own layouts, by name.
    listed: Mapping[str, Layout] = field(default_factory=dict)

    @property
    def used(self) -> list[int]:
        if self.uses is None:
            return list(range(len(self.members)))
        return sorted({member for use in self.uses for member in use.members})

    def size_bytes(self, members: Iterable[int]) -> int:
        return sum(self.members[member].size_bytes for member in members)

    def gains_from_padding(self, members: tuple[int, ...]) -> bool:
        """Padding also promises alignment, which a lone number has anyway."""
        return len(members) > 1 or self.size_bytes(members) not in (1, 2, 4, 8)

    def grouped(self, groups: Iterable[Group]) -> Layout:
        """The layout with these groups, in the one spelling that the benchmark would give it."""
        wanted = (
            Group(each.members, each.padded and self.gains_from_padding(each.members))
            for each in groups
            if each.members
        )
        kept = tuple(sorted(each for each in wanted if each.padded or self._columns(each) > 1))
        for name in (SOA, AOS, "per_member", "split"):
            if name in self.listed and self.listed[name].groups == kept:
                return self.listed[name]
        names = [
            ".".join(self.members[member].name for member in each.members) + "=padded" * each.padded
            for each in kept
        ]
        types = ", ".join(map(self._group_type, kept))
        return Layout("-".join(["groups", *names]), f"layoutbench::Groups<{types}>", kept)

    def _columns(self, each: Group) -> int:
        return sum(self.members[member].columns for member in each.members)

    def _group_type(self, each: Group) -> str:
        pointers = (f"&{self.cpp_type}::{self.members[member].name}" for member in each.members)
        fields = f"layoutbench::Fields<{', '.join(pointers)}>"
        return f"layoutbench::Padded<{fields}>" if each.padded else fields


def described(
    cpp_type: str,
    members: tuple[Member, ...],
    uses: tuple[Use, ...] | None,
    types: Mapping[str, str],
) -> Record:
    """A record with the layouts that a result lists for it: their C++ types, by name."""
    bare = Record(cpp_type, members, uses)
    everything = range(len(members))
    preset_groups = {
        SOA: [],
        AOS: [group(everything)],
        "per_member": [group([member]) for member in everything],
        "split": [group(bare.used), group(set(everything) - set(bare.used))],
    }

    def listed(name: str, spelling: str) -> Layout:
        groups = bare.grouped(preset_groups[name]).groups if name in preset_groups else None
        tile = next((tile for tile in PRESET_TILES if tiled(tile).name == name), 0)
        # Each workload applies `Split` to its own fields.
        spelling = "layoutbench::Split" if name == "split" else spelling
        return Layout(name, spelling, groups, tile, is_preset=name in PRESETS)

    return Record(cpp_type, members, uses, {name: listed(name, types[name]) for name in types})
