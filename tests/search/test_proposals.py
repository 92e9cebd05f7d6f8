"""Generations of proposals, with a formula in place of the measurements."""

import json
import random
from dataclasses import asdict

import pytest
from fake_tools import describe

from layoutbench.search.compiled.library import read_layout
from layoutbench.search.layouts import Record, Use, group, grouping, name_of
from layoutbench.search.picking import pick
from layoutbench.search.population import Population
from layoutbench.search.subjects import Subject
from layoutbench.search.uses import traced_uses
from tools.benchmarks.check_search import all_groupings

PRESETS = ("aos", "soa")


def layout(asked, count):
    return read_layout(describe(asked, [f"m{k}" for k in range(count)]))


class Names:
    """The part of a runner that a population asks."""

    @staticmethod
    def layouts(subject, record, proposals):
        count = len(subject.records[record].member_bytes)
        return [layout(json.loads(json.dumps(asdict(each))), count) for each in proposals]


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
        Record("R", (4,) * n, own if known else None, {p: layout({"name": p}, n) for p in PRESETS})
        for n, own in zip(counts, uses, strict=True)
    )

    def time(candidate):
        return sum(map(cost, candidate, counts, uses))

    plain = [tuple(record.listed[name] for record in records) for name in PRESETS]
    listed = {candidate: time(candidate) for candidate in plain}
    population = Population(Subject("w", {}, True, "W", records, "", (), frozenset(), listed), seed)
    while not population.is_done and population.generations < generations:
        candidates = population.propose(48, Names)
        assert len(set(candidates) - population.tried) == len(candidates)
        for candidate in candidates:
            population.enter(candidate, time(candidate) / time(population.best))
        if candidates:
            population.end_generation(is_whole=True)
    return population


AGENTS = (use(gathers=[1, 4, 7, 10]), *[use(reads=[0, 3, 6, 9], writes=[0, 3])] * 4)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("known", [True, False])
def test_scattered_members_that_are_gathered_together_get_a_group_and_no_more(known, seed):
    population = search([16], [AGENTS], known, seed)
    assert name_of(population.best) == "groups-m1.m4.m7.m10"
    assert population.best in population.finalists()


def test_known_uses_find_it_in_one_generation_among_200_members():
    uses = (use(gathers=[3, 70, 150, 199]), use(reads=range(10, 60), writes=range(10, 20)))
    assert name_of(search([200], [uses], True, generations=1).best) == "groups-m3.m70.m150.m199"


def test_streams_leave_soa_and_no_finalist():
    population = search([8], [(use(reads=[0, 1, 2], writes=[0]), use(reads=[2, 5]))], True)
    assert (name_of(population.best), population.finalists()) == ("soa", [])


def test_each_record_type_gets_its_own_layout():
    population = search(
        [6, 6],
        [(use(gathers=[0, 5]), use([1, 2], [3])), (use(gathers=[2, 3]), use([0, 1], [4]))],
        True,
    )
    assert name_of(population.best) == "groups-m0.m5,groups-m2.m3"


@pytest.mark.parametrize("known", [True, False])
def test_drawn_steps_end_within_2_percent_of_the_best_of_all_groupings(known):
    chance = random.Random(5)
    for _ in range(12):
        uses = tuple(
            use(*(chance.sample(range(6), chance.randrange(most)) for most in (4, 3, 5)))
            for _ in range(3)
        )
        population = search([6], [uses], known)
        everything = Names.layouts(
            population.subject, 0, all_groupings(population.subject.records[0])
        )
        assert len(set(everything)) == 203
        assert cost(population.best[0], 6, uses) <= 1.02 * min(cost(g, 6, uses) for g in everything)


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
    lists = ([0, 1], [0, 2], [0, 3], [1, 2, 3, 4], [1, 2, 3], [1, 2], [2, 3])
    pool = [(layout(asdict(grouping([group(members)])), 5),) for members in lists]
    costs = dict(zip(pool, (900, 800, 700, 100, 100, 100, 200), strict=True))
    assert pick(pool, costs, 5) == [pool[k] for k in (5, 0, 4, 1, 6)]
    assert pick(pool, {}, 3) == pool[:3]


def test_a_leader_that_a_disturbed_run_unseats_is_still_a_finalist():
    population = search([16], [AGENTS], True, generations=1)
    leader = population.best
    for candidate in population.propose(8, Names):
        population.enter(candidate, 0.1)
    population.end_generation(is_whole=True)
    assert population.best != leader and leader in population.finalists()
