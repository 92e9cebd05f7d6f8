"""Which layouts of one record type to try next, the most promising first."""

import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, zip_longest
from typing import TypeVar

from ..results.selecting import grouped
from .layouts import Group, Layout, Proposal, Record, group, grouping

Item = TypeVar("Item")
Groups = Sequence[Group]

# The widest load.
VECTOR_BYTES = 16
FIRST_TILES = (8, 16, 64, 256, 1024)
SHORTEST_TILE, LONGEST_TILE = 2, 1024
# How many of the fastest layouts are combined with each other.
PARENTS = 8
# Cutting all of a wider record into groups takes seconds to compile, and nobody would paste it.
MOST_MEMBERS_IN_RUNS = 64


def in_turns(*sources: Iterable[Item]) -> Iterator[Item]:
    """One from each source, and then the next from each."""
    return (item for turn in zip_longest(*sources) for item in turn if item is not None)


def _padded(groups: Groups) -> list[Group]:
    return [Group(each.members, True) for each in groups]


def _classes(members: Iterable[int], key: Callable[[int], Hashable]) -> list[Group]:
    return [group(alike) for alike in grouped(members, key).values()]


def _over(first: Groups, rest: Groups) -> list[Group]:
    """The groups of `first`, and what they leave of the others."""
    taken = {member for each in first for member in each.members}
    return [*first, *(group(set(each.members) - taken, each.padded) for each in rest)]


def _from_uses(record: Record) -> Iterator[Groups]:
    """Members that the kernels treat alike belong together, above all those that they gather."""
    uses = record.uses or ()
    alike = _classes(
        record.used, lambda m: tuple((m in u.reads, m in u.writes, m in u.gathers) for u in uses)
    )
    together = _classes(record.used, lambda m: tuple(m in use.members for use in uses))
    wanted = [
        *(use.gathers for use in uses),
        *(use.reads - use.writes for use in uses),
        *(use.members for use in uses),
    ]
    for members in filter(None, wanted):
        yield [group(members)]
        yield _over([group(members)], alike)
    yield alike
    yield together
    yield [group(record.used)]
    yield from ([each] for each in alike + together)


def _from_order(record: Record) -> Iterator[Groups]:
    """Where the uses are unknown: members that are declared side by side are often used so."""
    sizes = record.member_bytes

    def run(first: int, most_bytes: int) -> Group:
        last = first + 1
        while last < len(sizes) and sum(sizes[first : last + 1]) <= most_bytes:
            last += 1
        return group(range(first, last))

    is_narrow = len(sizes) <= MOST_MEMBERS_IN_RUNS
    for most_bytes in (VECTOR_BYTES, VECTOR_BYTES // 2, 2 * VECTOR_BYTES) if is_narrow else ():
        runs = [run(0, most_bytes)]
        while (first := runs[-1].members[-1] + 1) < len(sizes):
            runs.append(run(first, most_bytes))
        yield runs
    yield from ([run(first, VECTOR_BYTES)] for first in range(len(sizes)))


def first_guesses(record: Record) -> Iterator[Proposal]:
    for groups in _from_order(record) if record.uses is None else _from_uses(record):
        yield grouping(_padded(groups))
        yield grouping(groups)


def _joined(a: Groups, b: Groups) -> list[Group]:
    """Members are together if they are in either."""
    groups = list(a)
    for each in b:
        met = [other for other in groups if set(other.members) & set(each.members)] + [each]
        groups = [other for other in groups if other not in met]
        groups.append(group((m for part in met for m in part.members), any(p.padded for p in met)))
    return groups


def _shared(a: Groups, b: Groups) -> list[Group]:
    """Members are together if they are in both."""
    return [group(set(x.members) & set(y.members), x.padded or y.padded) for x in a for y in b]


def _crossings(parents: Sequence[Groups]) -> Iterator[Proposal]:
    """Changes that helped alone are made at once, so a large group needs few generations."""
    joined = shared = parents[0]
    for parent in parents[1:]:
        joined = _joined(joined, parent)
        shared = grouping(_shared(shared, parent)).groups
        yield from map(grouping, (joined, shared, _joined(parents[0], parent)))


def _edits(record: Record, groups: Groups, chance: random.Random) -> Iterator[Proposal]:
    """Every layout one change away, with each kind of change in turn."""
    placed = {member for each in groups for member in each.members}
    loose = [group([member]) for member in record.used if member not in placed]
    used = set(record.used)

    def change(old: Groups, *new: Group) -> Proposal:
        return grouping([*(each for each in groups if each not in old), *new])

    def without(each: Group, members: Iterable[int]) -> Group:
        return group(set(each.members) - set(members), each.padded)

    def joining(a: Group, b: Group) -> Group:
        return group(a.members + b.members, a.padded or b.padded)

    def halves(each: Group) -> tuple[Group, Group]:
        first = each.members[: len(each.members) // 2]
        return group(first, each.padded), without(each, first)

    def meet(a: Group, b: Group) -> bool:
        """Members that no kernel uses together gain nothing from lying together."""
        return record.uses is None or any(
            use.members.intersection(a.members) and use.members.intersection(b.members)
            for use in record.uses
        )

    def nearest_first(pairs: Iterable[tuple[Group, Group]]) -> list[tuple[Group, Group]]:
        def distance(pair: tuple[Group, Group]) -> tuple[int, float]:
            gap = min(abs(a - b) for a in pair[0].members for b in pair[1].members)
            return gap, chance.random()

        return sorted((pair for pair in pairs if meet(*pair)), key=distance)

    owned = [(each, group([member])) for each in groups for member in each.members]
    chance.shuffle(owned)
    owner = {one: each for each, one in owned}
    return in_turns(
        (change([each], Group(each.members, not each.padded)) for each in groups),
        (change([each]) for each in groups),
        (change([each], without(each, set(each.members) - used)) for each in groups),
        (change([each], *halves(each)) for each in groups),
        (change([each], without(each, one.members)) for each, one in owned),
        (change([], one) for one in loose),
        (change([a, b], joining(a, b)) for a, b in nearest_first(combinations(groups, 2))),
        (
            change([each], joining(each, one))
            for each, one in nearest_first((each, one) for each in groups for one in loose)
        ),
        (change([], joining(a, b)) for a, b in nearest_first(combinations(loose, 2))),
        (
            change([to, owner[one]], joining(to, one), without(owner[one], one.members))
            for to, one in nearest_first(
                (to, one) for to in groups for each, one in owned if each != to
            )
        ),
    )


def proposals(
    record: Record, ranked: Sequence[Layout], chance: random.Random
) -> Iterator[Proposal]:
    """`ranked` has the layouts measured so far, the fastest first. Some proposals repeat."""
    parents = [each.groups for each in ranked if each.groups and not each.is_preset][:PARENTS]
    tile = next((each.tile for each in ranked[:PARENTS] if each.tile), 0)
    beside = [t for t in (tile // 2, tile * 2) if SHORTEST_TILE <= t <= LONGEST_TILE]
    tiles = (Proposal(tile=each) for each in (*beside, *FIRST_TILES))
    # Where members that nobody uses lie makes no difference, and they are simplest left alone.
    used = set(record.used)
    starts = [
        [part for part in each.groups if used.intersection(part.members)]
        for each in ranked
        if each.groups is not None
    ]
    # The runners-up lead out of a dead end, once all changes to the best have been tried.
    edits = (edit for start in starts[:PARENTS] or [[]] for edit in _edits(record, start, chance))
    guesses = first_guesses(record)
    if not parents:
        return in_turns(guesses, guesses, guesses, edits, tiles)
    return in_turns(_crossings(parents), edits, edits, guesses, tiles)
