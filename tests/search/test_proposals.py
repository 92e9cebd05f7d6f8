"""Generations of proposals, with a formula in place of the measurements."""

import random

import pytest

from layoutbench.search.field import Field
from layoutbench.search.layouts import Member, Use, described, group, name_of
from layoutbench.search.replay import pick
from layoutbench.search.subjects import Subject
from layoutbench.search.uses import traced_uses
from tools.benchmarks.check_search import all_groupings

PRESETS = {"aos": "Aos", "soa": "Soa"}


def use(reads=(), writes=(), gathers=()):
    return Use(frozenset({*reads, *gathers}), frozenset(writes), frozenset(gathers))


def cost(layout, count, uses):
    """A gather fetches 32 bytes of each array, a stream all of it, and a write all of it again."""
    groups = [(set(each.members), each.padded) for each in layout.groups or ()]
    groups += [({m}, False) for m in set(range(count)).difference(*(g for g, _ in groups))]
    total = 0
    for members, padded in groups:
        size = 4 * len(members)
        size = min(-(-size // 16) * 16, 1 << (size - 1).bit_length()) if padded else size
        for each in uses:
            total += (32 + (size - 4) * (32 % size > 0)) * bool(members & each.gathers)
            total += size * bool(members & (each.reads - each.gathers))
            total += size * bool(members & each.writes)
    return total


def search(counts, uses, known, seed=1, generations=20):
    """`counts` and `uses` have an entry for each record type."""
    records = tuple(
        described("R", tuple(Member(f"m{k}", 4) for k in range(n)), own if known else None, PRESETS)
        for n, own in zip(counts, uses, strict=True)
    )

    def time(candidate):
        return sum(map(cost, candidate, counts, uses))

    plain = [tuple(record.listed[name] for record in records) for name in PRESETS]
    listed = {candidate: time(candidate) for candidate in plain}
    field = Field(Subject("w", {}, True, "W", records, "", (), frozenset(), listed), seed)
    while not field.is_done and field.generations < generations:
        candidates = field.propose(48)
        assert len(set(candidates) - field.tried) == len(candidates)
        for candidate in candidates:
            field.enter(candidate, time(candidate) / time(field.best))
        if candidates:
            field.end_generation(is_whole=True)
    return field


AGENTS = (use(gathers=[1, 4, 7, 10]), *[use(reads=[0, 3, 6, 9], writes=[0, 3])] * 4)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("known", [True, False])
def test_scattered_members_that_are_gathered_together_get_a_group_and_no_more(known, seed):
    field = search([16], [AGENTS], known, seed)
    assert name_of(field.best) == "groups-m1.m4.m7.m10"
    assert field.best in field.finalists()


def test_known_uses_find_it_in_one_generation_among_200_members():
    uses = (use(gathers=[3, 70, 150, 199]), use(reads=range(10, 60), writes=range(10, 20)))
    assert name_of(search([200], [uses], True, generations=1).best) == "groups-m3.m70.m150.m199"


def test_streams_leave_soa_and_no_finalist():
    field = search([8], [(use(reads=[0, 1, 2], writes=[0]), use(reads=[2, 5]))], True)
    assert (name_of(field.best), field.finalists()) == ("soa", [])


def test_each_record_type_gets_its_own_layout():
    field = search(
        [6, 6],
        [(use(gathers=[0, 5]), use([1, 2], [3])), (use(gathers=[2, 3]), use([0, 1], [4]))],
        True,
    )
    assert name_of(field.best) == "groups-m0.m5,groups-m2.m3"


@pytest.mark.parametrize("known", [True, False])
def test_drawn_steps_end_within_2_percent_of_the_best_of_all_groupings(known):
    chance = random.Random(5)
    for _ in range(12):
        uses = tuple(
            use(*(chance.sample(range(6), chance.randrange(most)) for most in (4, 3, 5)))
            for _ in range(3)
        )
        field = search([6], [uses], known)
        everything = all_groupings(field.subject.records[0])
        assert len(set(everything)) == 203
        assert cost(field.best[0], 6, uses) <= 1.02 * min(cost(g, 6, uses) for g in everything)


def test_one_layout_has_one_name():
    members = (Member("a", 4), Member("v", 12, columns=3), Member("b", 4))
    record = described("R", members, None, {**PRESETS, "per_member": "PerMember"})
    assert record.grouped([group([0], padded=True), group([])]).name == "soa"
    assert record.grouped([group([1]), group([2])]).name == "per_member"
    assert record.grouped([group([2, 1, 0])]).name == "aos"
    assert record.grouped([group([1], True), group([2, 0])]).name == "groups-a.b-v=padded"


def test_a_trace_gives_the_uses_of_each_record_type():
    def touch(collection, column, pattern="streamed", **amounts):
        none = dict.fromkeys(("load_bytes", "store_bytes", "atomic_bytes"), 0)
        return {"collection": collection, "column": column, "pattern": pattern, **none, **amounts}

    program = {
        "collections": [{"record": 0}, {}, {"record": 1}, {"record": 0}],
        "records": [{"columns": [{"member": m} for m in members]} for members in ("vvw", "pq")],
    }
    columns = [
        touch(0, 1, load_bytes=4),
        touch(1, 0, store_bytes=4),
        touch(2, 1, "gathered", atomic_bytes=4),
        touch(3, 2, store_bytes=4),
    ]
    assert traced_uses([{"kernels": [{"columns": columns}]}], program) == [
        (use(reads=[0], writes=[1]),),
        (use(writes=[1], gathers=[1]),),
    ]


def test_the_replay_fills_every_other_place_and_takes_few_of_equal_cost():
    record = described("R", tuple(Member(name, 4) for name in "abcde"), None, PRESETS)
    lists = ([0, 1], [0, 2], [0, 3], [1, 2, 3, 4], [1, 2, 3], [1, 2], [2, 3])
    pool = [(record.grouped([group(members)]),) for members in lists]
    costs = dict(zip(pool, (900, 800, 700, 100, 100, 100, 200), strict=True))
    assert pick(pool, costs, 5) == [pool[k] for k in (5, 0, 4, 1, 6)]
    assert pick(pool, {}, 3) == pool[:3]


def test_a_leader_that_a_disturbed_run_unseats_is_still_a_finalist():
    field = search([16], [AGENTS], True, generations=1)
    leader = field.best
    for candidate in field.propose(8):
        field.enter(candidate, 0.1)
    field.end_generation(is_whole=True)
    assert field.best != leader and leader in field.finalists()
