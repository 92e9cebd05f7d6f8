"""Writes the published reports, and the figures in the manual, from the files under results/.

A page asks for figures with the lines `<!-- figures: NAME -->` and `<!-- end -->`. NAME is a table
of tables.py, or `answer` and some workloads for what plot.py prints about those.
"""

import argparse
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from layoutbench import report
from layoutbench.report.folder import PLOTS, SUMMARY
from layoutbench.report.terminal import terminal_lines
from tools import ROOT

from .published import gpus, judged
from .tables import NOT_MEASURED, RUN_HEADINGS, TABLES, runs

FIGURES = re.compile(r"^(<!-- figures: (.+?) -->\n).*?^(<!-- end -->$)", re.M | re.S)


def _joined(texts: list[str]) -> str:
    return texts[0] if len(set(texts)) == 1 else " / ".join(texts)


def _markdown(headings: list[str], rows: list[list[str]]) -> list[str]:
    top, *lines = (f"| {' | '.join(row)} |" for row in (headings, *rows))
    return [top, "|---" * len(headings) + "|", *lines]


def side_by_side(by_gpu: dict[str, list[list[str]]]) -> list[str]:
    """One table from each GPU's, which has the headings first. Rows meet by their first entry."""
    headings = next(iter(by_gpu.values()))[0]
    measured = {name: {row[0]: row for row in t[1:]} for name, t in by_gpu.items() if t[1:]}
    rows = []
    for label in dict.fromkeys(label for own in measured.values() for label in own):
        absent = [label, *[NOT_MEASURED] * (len(headings) - 1)]
        alike = (own.get(label, absent) for own in measured.values())
        rows.append([_joined(list(texts)) for texts in zip(*alike, strict=True)])
    return [*_markdown(headings, rows), "", f"Measured on: {' / '.join(measured) or 'no GPU yet'}."]


def answer_lines(names: list[str]) -> list[str]:
    """From the first published result that has these workloads."""
    for verdicts in (judged(path) for gpu in gpus() for path in gpu.files()):
        if workloads := [workload for workload in verdicts.workloads if workload.name in names]:
            lines = terminal_lines(replace(verdicts, workloads=workloads))
            return ["```", *lines, "```"]
    raise SystemExit(f"no published result has {' or '.join(names)}")


def with_figures(page: str) -> str:
    def filled(found: re.Match[str]) -> str:
        name, *workloads = found[2].split()
        if name == "answer":
            lines = answer_lines(workloads)
        elif name == "runs":
            lines = _markdown(RUN_HEADINGS, [row for gpu in gpus() for row in runs(gpu)])
        else:
            lines = side_by_side({gpu.name: list(TABLES[name](gpu)) for gpu in gpus()})
        return found[1] + "\n".join(["", *lines, "", found[3]])

    return FIGURES.sub(filled, page)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def write_report(result: Path) -> None:
    """Only the summary and its pictures are kept; plot.py gives anyone the rest."""
    with tempfile.TemporaryDirectory() as scratch:
        report.main([str(result), "-o", scratch])
        shutil.rmtree(result.parent / PLOTS, ignore_errors=True)
        only_png = shutil.ignore_patterns("*.svg")
        shutil.copytree(Path(scratch, PLOTS), result.parent / PLOTS, ignore=only_png)
        shutil.copy(Path(scratch, SUMMARY), result.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", action="store_true", help="leave the reports as they are")
    if not parser.parse_args().tables:
        for result in (path for gpu in gpus() for path in gpu.files()):
            write_report(result)
    for page in pages():
        page.write_text(with_figures(page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
