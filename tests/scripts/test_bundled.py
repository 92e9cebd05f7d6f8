"""The published result keeps opening, on a machine with no GPU and no build."""

from pathlib import Path

from layoutbench_report import report

RESULT = Path(__file__).resolve().parents[2] / "results/h100/result.json"


def test_the_h100_result_is_reported_whole(tmp_path, capsys):
    assert report.main([str(RESULT), "-o", str(tmp_path)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert any(line.startswith("drift, 67.1 M records, tuned: soa is") for line in lines)
    (gather,) = (line for line in lines if line.startswith("gather index:random"))
    assert "The slowest, " in gather
    rows = RESULT.read_text().count('"run_name"')
    assert len((tmp_path / "cells.csv").read_text().splitlines()) == rows + 1
    assert (tmp_path / "plots/drift-heatmap.svg").exists()
