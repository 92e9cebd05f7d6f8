"""Whole results from a GPU keep opening, on a machine with no GPU and no build."""

import json
import lzma
from pathlib import Path

import pytest

from layoutbench import report
from layoutbench.report.terminal import terminal_lines
from layoutbench.report.verdict_file import verdicts_json
from tools import ROOT
from tools.audit import check_advice, check_twins
from tools.publish.pages import shown_pictures, written_pages
from tools.publish.published import APPLICATIONS, FOLDER, PROGRAMS, files, judged

RESULTS = files()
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


def test_only_the_results_their_summaries_and_the_shown_pictures_are_published():
    present = {path for path in FOLDER.rglob("*") if path.is_file()}
    pages = (FOLDER / page for page in ("summary.md", "applications.md"))
    assert present == {*RESULTS, *files(APPLICATIONS), *pages, *shown_pictures()}


def test_a_published_summary_is_what_the_report_says_today():
    for path, text in written_pages().items():
        is_current = path.read_text("utf-8") == text
        assert is_current, f"{path.name}: run python -m tools.publish.pages"


def test_no_check_failed_in_a_published_application():
    results = [judged(path).result for path in files(APPLICATIONS)]
    assert results
    assert [cell.name for each in results for cell in each.cells if cell.status == "failed"] == []


@pytest.mark.parametrize("result", files(PROGRAMS), ids=name)
def test_the_published_programs_meet_their_twins(result):
    assert check_twins.main([str(result)]) == 0


def test_a_result_without_keys_is_reported_whole(tmp_path, capsys):
    result = tmp_path / "result.json"
    result.write_bytes(lzma.decompress(WITHOUT_KEYS.read_bytes()))
    assert '"keys"' not in result.read_text()
    assert report.main([str(result), "-o", str(tmp_path)]) == 0
    lines = words_of(capsys.readouterr().out.splitlines())
    assert len(lines) <= 35
    assert "drift soa 889 us 526 us 1.69x" in lines
    assert check_advice.main([str(result), str(tmp_path / "verdicts.json")]) == 0
    (verdicts,) = json.loads((tmp_path / "verdicts.json").read_text())["results"]
    workloads = {workload["name"]: workload for workload in verdicts["workloads"]}
    assert [advice["use"] for advice in workloads["md"]["advice"][1:]] == ["soa, by symbol"] * 2
    assert workloads["drift"]["advice"][0]["because"] == "aos moves 40 B per record to use 24"
    assert workloads["md"]["advice"][1]["because"].startswith("threads queue to read parameters")
    assert "At its fastest, soa takes 4." in " ".join(workloads["gather"]["text"])
    rows = result.read_text().count('"run_name"')
    assert len((tmp_path / "cells.csv").read_text().splitlines()) == rows + 1
    assert (tmp_path / "plots/drift-heatmap.svg").exists()
