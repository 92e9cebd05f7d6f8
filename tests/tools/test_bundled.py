"""Whole results from a GPU keep opening, on a machine with no GPU and no build."""

import json
import lzma
import re
from pathlib import Path

import pytest

from layoutbench import report
from layoutbench.report.terminal import terminal_lines
from layoutbench.report.verdict_file import verdicts_json
from tools import ROOT
from tools.audit import check_advice, check_twins
from tools.publish.published import PROGRAMS, gpus, judged

RESULTS = [path for gpu in gpus() for path in gpu.files()]
WITHOUT_KEYS = Path(__file__).parents[1] / "report/stored/h100-format-1.json.xz"


def name(result):
    return str(result.parent.relative_to(ROOT))


def words_of(lines):
    return [" ".join(line.split()) for line in lines]


@pytest.mark.parametrize("result", RESULTS, ids=name)
def test_a_published_result_gives_the_fastest_within_a_screen(tmp_path, result):
    verdicts = judged(result)
    (tmp_path / "verdicts.json").write_text(verdicts_json([verdicts], []))
    assert check_advice.main([str(result), str(tmp_path / "verdicts.json")]) == 0
    lines = terminal_lines(verdicts)
    assert len(lines) < 35  # One more names the report.


@pytest.mark.parametrize("result", RESULTS, ids=name)
def test_the_published_plots_are_those_that_the_summary_links(result):
    linked = re.findall(r"\]\(plots/(.+?)\)", result.with_name("summary.md").read_text())
    assert set(linked) == {plot.name for plot in result.with_name("plots").iterdir()}


@pytest.mark.parametrize("result", [p for gpu in gpus() for p in gpu.files(PROGRAMS)], ids=name)
def test_the_published_programs_meet_their_twins(result):
    assert check_twins.main([str(result)]) == 0


def test_a_result_without_keys_is_reported_whole(tmp_path, capsys):
    result = tmp_path / "result.json"
    result.write_bytes(lzma.decompress(WITHOUT_KEYS.read_bytes()))
    assert '"keys"' not in result.read_text()
    assert report.main([str(result), "-o", str(tmp_path)]) == 0
    lines = words_of(capsys.readouterr().out.splitlines())
    assert len(lines) <= 35
    assert "drift soa 1.69x aos moves 40 B per record to use 24" in lines
    assert check_advice.main([str(result), str(tmp_path / "verdicts.json")]) == 0
    (verdicts,) = json.loads((tmp_path / "verdicts.json").read_text())["results"]
    workloads = {workload["name"]: workload for workload in verdicts["workloads"]}
    assert [advice["use"] for advice in workloads["md"]["advice"][1:]] == ["soa, by symbol"] * 2
    assert "This route hides the layouts: by symbol is 26x faster." in workloads["md"]["text"]
    (gather,) = (t for t in workloads["gather"]["text"] if t.startswith("gather index:random"))
    assert "The slowest, " in gather
    rows = result.read_text().count('"run_name"')
    assert len((tmp_path / "cells.csv").read_text().splitlines()) == rows + 1
    assert (tmp_path / "plots/drift-heatmap.svg").exists()
