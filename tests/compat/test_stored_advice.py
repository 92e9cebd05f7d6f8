"""Stored results of a program and of a search give the advice that they always gave."""

import json
import lzma
from pathlib import Path

import pytest

from programs import ROOT, run

FROZEN = Path(__file__).parent / "frozen-0.3"


@pytest.mark.parametrize("kind", ["program", "search"])
def test_a_stored_result_keeps_its_advice(kind, tmp_path):
    result = tmp_path / "result.json"
    result.write_bytes(lzma.decompress((FROZEN / f"{kind}.json.xz").read_bytes()))
    done = run(ROOT / "scripts/plot.py", result, "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    (verdicts,) = json.loads((tmp_path / "out/verdicts.json").read_text())["results"]
    advice = [
        {key: entry[key] for key in ("cells", "baseline_cells", "ratio")}
        for workload in verdicts["workloads"]
        for entry in workload["advice"]
    ]
    assert advice == json.loads((FROZEN / "advice.json").read_text())[kind]
