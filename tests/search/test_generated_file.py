"""The search and the library agree on how layouts are written and named, and on filters."""

import re
from pathlib import Path

import pytest

from layoutbench.results.reading import read_result
from layoutbench.search.layouts import group, name_of, tiled
from layoutbench.search.sources import source
from layoutbench.search.subjects import read_subjects
from programs import ONCE, Program

SMALL = ["--backend=host", "--n=100", "--benchmark_min_time=1x"]


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    return Program("tests/searched", tmp_path_factory.mktemp("searched"))


@pytest.fixture(scope="module")
def wanted(searched):
    outcome = searched(*SMALL, "--benchmark_repetitions=2", "--benchmark_filter=cache:cold")
    assert outcome.status == 0, outcome.stderr
    (mix, program), refused = read_subjects(searched.out)
    assert (mix.workload, program.workload, refused) == ("fall (v1.2+)", "garden", [])
    seed = mix.records[0]
    return {
        mix: [(seed.listed["split"],), (seed.grouped([group([1]), group([2, 0], padded=True)]),)],
        program: [(program.records[0].grouped([group([2, 3]), group([0])]), tiled(2))],
    }


def test_the_search_writes_the_file_that_was_compiled(wanted):
    compiled = re.sub("//.*", "", (Path(__file__).parent / "batch.cu").read_text())
    assert "".join(source(wanted, ["argument"]).split()) == "".join(compiled.split())


def test_a_filter_gets_just_the_candidates_checked_and_timed(searched, wanted):
    for subject, candidates in wanted.items():
        pattern = subject.pattern(candidates, subject.routes, parts=False)
        outcome = searched("--backend=host", "--n=100", *ONCE, f"--benchmark_filter={pattern}")
        assert len(outcome.having("verified")) == len(outcome.rows) == (1, 8)[len(candidates) - 1]
        assert set(subject.times(read_result(searched.out).cells)) == set(map(name_of, candidates))


def test_a_mix_is_guided_by_its_declared_fields(wanted):
    mix, program = wanted
    assert [(use.reads, use.writes) for use in mix.records[0].uses] == [({1, 2}, {1})] * 2
    assert (mix.guided_by, program.guided_by) == ("declared", "measuring")
