"""Every format keeps opening. The files in stored/ are cut from real runs, and never change."""

import json
from pathlib import Path

from layoutbench_report.report.words.findings import console_lines
from layoutbench_report.results.reading import SCHEMA, read_result
from layoutbench_report.verdicts.judging import judge

STORED = Path(__file__).parent / "stored"


def test_every_format_has_a_file_that_opens_whole():
    for schema in range(1, SCHEMA + 1):
        path = STORED / f"format-{schema}.json"
        rows = json.loads(path.read_text())["benchmarks"]
        read = [(cell.name, list(cell.rounds_ns)) for cell in read_result(path).cells]
        assert read == [(r["name"].removesuffix("/manual_time"), r.get("rounds", [])) for r in rows]


def test_format_1_keeps_its_verdict():
    text = "\n".join(console_lines(judge(read_result(STORED / "format-1.json"))))
    assert "soa is 1.69x" in text
    assert "pays after 5 launches" in text
