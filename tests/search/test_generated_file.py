"""The search and the library agree on how layouts are written and named, and on filters."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from layoutbench.arguments import Flags
from layoutbench.entry import InputError
from layoutbench.results.reading import read_result
from layoutbench.search.compiled.cells import pattern, step_times
from layoutbench.search.compiled.library import Library
from layoutbench.search.compiled.runner import CompilingRunner
from layoutbench.search.compiled.sources import source
from layoutbench.search.compiled.workshop import Workshop
from layoutbench.search.layouts import Proposal, group, grouping, name_of
from layoutbench.search.picking import next_candidates
from layoutbench.search.population import Population
from layoutbench.search.subjects import read_subjects
from programs import BUILD, ONCE, ROUTES, Program, require_front_end, run

SMALL = ["--backend=host", "--n=100", "--benchmark_min_time=1x"]


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    return Program("tests/searched", tmp_path_factory.mktemp("searched"))


@pytest.fixture(scope="module")
def wanted(searched):
    outcome = searched(*SMALL, "--benchmark_repetitions=2", "--benchmark_filter=cache:cold")
    assert outcome.status == 0, outcome.stderr
    (mix, program), refused = read_subjects(searched.out, Library(searched.path).describe)
    assert (mix.workload, program.workload, refused) == ("fall (v1.2+)", "garden", [])
    (padded,) = named(searched, mix, 0, grouping([group([1]), group([2, 0], padded=True)]))
    (seed,) = named(searched, program, 0, grouping([group([2, 3]), group([0])]))
    (plot,) = named(searched, program, 1, Proposal(tile=2))
    return {mix: [(mix.records[0].listed["split"],), (padded,)], program: [(seed, plot)]}


def named(searched, subject, record, *proposals):
    first_type = subject.records[0].cpp_type
    return Library(searched.path).describe(subject.workload, first_type, record, proposals)


def test_one_layout_has_one_name(searched, wanted):
    names = {
        "soa": grouping([group([0], padded=True), group([])]),
        "aos": grouping([group([3, 2, 1, 0])]),
        "split": grouping([group([1, 2]), group([0, 3])]),
        "groups-kind.plot-place=padded": grouping([group([1], True), group([3, 0])]),
    }
    assert [each.name for each in named(searched, next(iter(wanted)), 0, *names.values())] == [
        *names
    ]


def test_the_search_writes_the_file_that_was_compiled(wanted):
    compiled = re.sub("//.*", "", (Path(__file__).parent / "batch.cu").read_text())
    assert "".join(source(wanted, ["argument"]).split()) == "".join(compiled.split())


def test_the_file_for_a_gpu_compiles_with_every_route(wanted, tmp_path):
    def on_gpu(subject):
        cells = (replace(c, run=replace(c.run, backend="cuda")) for c in subject.fastest)
        return replace(subject, fastest=tuple(cells))

    text = source({on_gpu(subject): own for subject, own in wanted.items()}, ROUTES)
    assert text.count("layoutbench::routes::") == len(ROUTES)
    (tmp_path / "batch.cu").write_text(text)
    flags = [f"-I{Path(__file__).parent}", "-DLAYOUTBENCH_DETAIL_GPU_ONLY"]
    require_front_end(tmp_path / "batch.cu", tmp_path, *flags)


def test_a_filter_gets_just_the_candidates_checked_and_timed(searched, wanted):
    for subject, candidates in wanted.items():
        chosen = pattern(subject, candidates, subject.routes, parts=False)
        outcome = searched("--backend=host", "--n=100", *ONCE, f"--benchmark_filter={chosen}")
        assert len(outcome.having("verified")) == len(outcome.rows) == (1, 8)[len(candidates) - 1]
        assert set(step_times(subject, read_result(searched.out).cells)) == set(
            map(name_of, candidates)
        )


def test_a_mix_is_guided_by_its_declared_fields(wanted):
    mix, program = wanted
    assert [(use.reads, use.writes) for use in mix.records[0].uses] == [({1, 2}, {1})] * 2
    assert (mix.guided_by, program.guided_by) == ("declared", "measuring")


@pytest.fixture
def traced(searched, wanted, tmp_path):
    """The program, as if a GPU had traced it, and a runner that compiles nothing."""
    trace = tmp_path / "garden.trace"
    assert run(BUILD / "tests/write_trace", trace).returncode == 0
    subject = replace(list(wanted)[1], traces=((trace, 1.0),))
    return subject, CompilingRunner(
        Workshop(tmp_path, {}, tmp_path), Library(searched.path), Flags()
    )


def test_the_replay_puts_first_what_keeps_the_gathered_members_together(traced):
    subject, runner = traced
    population = Population(subject, seed=1)
    population.best = subject.plain[1]
    kind_and_plot = {0, 3}

    def joins_them(candidate):
        return any(kind_and_plot <= set(each.members) for each in candidate[0].groups or ())

    assert not joins_them(population.propose(1, runner)[0])
    first = next_candidates(population, runner)[0]
    assert joins_them(first)
    apart, together = runner.estimate(subject, [subject.plain[1], first])
    assert apart > 1.5 * together


def test_a_replay_that_fails_says_why(traced):
    subject, runner = traced
    subject.traces[0][0].write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"garden\.trace' is missing or is not a whole trace"):
        next_candidates(Population(subject, seed=1), runner)
