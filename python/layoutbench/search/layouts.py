"""What a search proposes, and the layouts that the library makes of that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, order=True)
class Group:
    """An array of structs. Its members are positions in the record, in rising order."""

    members: tuple[int, ...]
    padded: bool = False


def group(members: Iterable[int], padded: bool = False) -> Group:
    return Group(tuple(sorted(set(members))), padded)


@dataclass(frozen=True)
class Proposal:
    """Groups, or the length of a tile. A column in no group has an array of its own."""

    groups: tuple[Group, ...] = ()
    tile: int = 0


def grouping(groups: Iterable[Group]) -> Proposal:
    return Proposal(tuple(sorted(each for each in groups if each.members)))


@dataclass(frozen=True)
class Layout:
    """As the library names it. Proposals that place the members alike give the same one."""

    name: str
    cpp_type: str = field(compare=False)
    # None where no proposal gives it, as for `pitched`.
    proposal: Proposal | None = field(default=None, compare=False)
    is_preset: bool = field(default=False, compare=False)

    @property
    def groups(self) -> tuple[Group, ...] | None:
        """None unless it is a matter of groups alone."""
        return self.proposal.groups if self.proposal and not self.tile else None

    @property
    def tile(self) -> int:
        return self.proposal.tile if self.proposal else 0

    @property
    def complexity(self) -> int:
        """How much there is to write and to understand: nothing for a preset."""
        if self.is_preset:
            return 0
        return 1 + sum(1 + len(each.members) + each.padded for each in self.groups or ())


# A layout for each record type.
Candidate = tuple[Layout, ...]


def name_of(candidate: Candidate) -> str:
    """The value of the key `layout` in a result."""
    names = [layout.name for layout in candidate]
    return names[0] if len(set(names)) == 1 else ",".join(names)


def complexity(candidate: Candidate) -> int:
    return sum(layout.complexity for layout in candidate)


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
    member_bytes: tuple[int, ...]
    # One for each kernel; None where nothing is known of the kernels.
    uses: tuple[Use, ...] | None = None
    # The presets and the user's own layouts, by name.
    listed: Mapping[str, Layout] = field(default_factory=dict)

    @property
    def used(self) -> list[int]:
        if self.uses is None:
            return list(range(len(self.member_bytes)))
        return sorted({member for use in self.uses for member in use.members})
