"""The published result keeps opening, on a machine with no GPU and no build."""

import json
from pathlib import Path

import check_advice

from layoutbench_report import report

RESULT = Path(__file__).resolve().parents[2] / "results/h100/result.json"


def test_the_h100_result_is_reported_whole(tmp_path, capsys):
    assert report.main([str(RESULT), "-o", str(tmp_path)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 35
    assert "drift soa 1.69x aos moves 40 B per record to use 24" in [
        " ".join(line.split()) for line in lines
    ]
    assert check_advice.main([str(RESULT), str(tmp_path / "verdicts.json")]) == 0
    (result,) = json.loads((tmp_path / "verdicts.json").read_text())["results"]
    workloads = {workload["name"]: workload for workload in result["workloads"]}
    assert [advice["use"] for advice in workloads["md"]["advice"][1:]] == ["soa, by symbol"] * 2
    assert "This route hides the layouts: by symbol is 26x faster." in workloads["md"]["text"]
    (gather,) = (t for t in workloads["gather"]["text"] if t.startswith("gather index:random"))
    assert "The slowest, " in gather
    rows = RESULT.read_text().count('"run_name"')
    assert len((tmp_path / "cells.csv").read_text().splitlines()) == rows + 1
    assert (tmp_path / "plots/drift-heatmap.svg").exists()
