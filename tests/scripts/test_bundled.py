"""Whole results from an H100 keep opening, on a machine with no GPU and no build."""

import json
import lzma
import re
from pathlib import Path

import check_advice
import check_twins
import pytest

from layoutbench_report import report
from layoutbench_report.report.terminal import terminal_lines
from layoutbench_report.report.verdict_file import verdicts_json
from layoutbench_report.results.reading import read_result
from layoutbench_report.verdicts.judging import judge

ROOT = Path(__file__).resolve().parents[2]
PUBLISHED = ROOT / "results/h100"
WITHOUT_KEYS = Path(__file__).parent / "stored/h100-format-1.json.xz"


def words_of(lines):
    return [" ".join(line.split()) for line in lines]


@pytest.mark.parametrize(("folder", "heading"), [(".", "workload"), ("programs", "program")])
def test_a_published_result_gives_the_fastest_and_the_rows_that_the_docs_quote(
    tmp_path, folder, heading
):
    result = PUBLISHED / folder / "result.json"
    verdicts = judge(read_result(result))
    (tmp_path / "verdicts.json").write_text(verdicts_json([verdicts], []))
    assert check_advice.main([str(result), str(tmp_path / "verdicts.json")]) == 0
    lines = words_of(terminal_lines(verdicts))
    assert len(lines) < 35  # One more names the report.
    for page in ("README.md", "docs/report.md"):
        table = re.search(rf"^    {heading} +use .*\n(    .+\n)+", (ROOT / page).read_text(), re.M)
        assert table
        assert set(words_of(table[0].splitlines())) <= set(lines)


@pytest.mark.parametrize("folder", [PUBLISHED, PUBLISHED / "programs"], ids=["suite", "programs"])
def test_the_published_plots_are_those_that_the_summary_links(folder):
    linked = re.findall(r"\]\(plots/(.+?)\)", (folder / "summary.md").read_text())
    assert set(linked) == {plot.name for plot in (folder / "plots").iterdir()}


def test_the_published_programs_meet_their_twins():
    assert check_twins.main([str(PUBLISHED / "programs/result.json")]) == 0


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
