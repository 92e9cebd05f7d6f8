"""Writes the summaries, and the manual's figures and pictures, from the files under results/.

A page asks for figures with the lines `<!-- figures: NAME -->` and `<!-- end -->`. NAME is a table
of tables.py, or `answer` and some workloads for what plot.py prints about those.
"""

import argparse
import re
import shutil
from dataclasses import replace
from pathlib import Path

from layoutbench.report.folder import PLOTS, SUMMARY
from layoutbench.report.pages import render_pages
from layoutbench.report.plots.gallery import draw_plots
from layoutbench.report.terminal import terminal_lines
from tools import ROOT

from .applications import HEADINGS, INTRODUCTION, application_row
from .published import APPLICATIONS, APPLICATIONS_PAGE, FOLDER, files, judged
from .tables import TABLES

FIGURES = re.compile(r"^(<!-- figures: (.+?) -->\n).*?^(<!-- end -->$)", re.M | re.S)
PICTURE = re.compile(r"\]\(([./]*results/[^)]+\.png)\)")


def _markdown(headings: list[str], rows: list[list[str]]) -> list[str]:
    top, *lines = (f"| {' | '.join(row)} |" for row in (headings, *rows))
    return [top, "|---" * len(headings) + "|", *lines]


def answer_lines(names: list[str]) -> list[str]:
    """From the first published result that has these workloads."""
    for verdicts in map(judged, files()):
        if workloads := [workload for workload in verdicts.workloads if workload.name in names]:
            lines = terminal_lines(replace(verdicts, workloads=workloads))
            return ["```", *lines, "```"]
    raise SystemExit(f"no published result has {' or '.join(names)}")


def with_figures(page: str) -> str:
    def filled(found: re.Match[str]) -> str:
        name, *workloads = found[2].split()
        if name == "answer":
            lines = answer_lines(workloads)
        else:
            headings, *rows = TABLES[name]()
            lines = _markdown(headings, rows)
        return found[1] + "\n".join(["", *lines, "", found[3]])

    return FIGURES.sub(filled, page)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def summary() -> str:
    """Of all results, with no pictures. plot.py gives anyone the whole report."""
    labelled = []
    for path in files():
        result = judged(path).result
        label = ", ".join([result.label, *path.parent.relative_to(FOLDER).parts])
        labelled.append(replace(judged(path), result=replace(result, label=label)))
    return render_pages(labelled, [[] for _ in labelled])[SUMMARY]


def written_pages() -> dict[Path, str]:
    table = _markdown(HEADINGS, [application_row(path) for path in files(APPLICATIONS)])
    return {
        FOLDER / SUMMARY: summary(),
        FOLDER / APPLICATIONS_PAGE: "\n".join([INTRODUCTION, *table, ""]),
    }


def shown_pictures() -> set[Path]:
    """Those of the published results that a page of the manual links."""
    links = (
        page.parent / to for page in pages() for to in PICTURE.findall(page.read_text("utf-8"))
    )
    return {link.resolve() for link in links}


def write_pictures(result: Path, shown: set[Path]) -> None:
    folder = result.with_name(PLOTS)
    plots = draw_plots(judged(result), "", {path.stem for path in shown if path.parent == folder})
    shutil.rmtree(folder, ignore_errors=True)
    for plot in plots:
        folder.mkdir(exist_ok=True)
        (folder / f"{plot.stem}.png").write_bytes(plot.png)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for path, text in written_pages().items():
        path.write_text(text, "utf-8")
    shown = shown_pictures()
    for result in files():
        write_pictures(result, shown)
    for page in pages():
        page.write_text(with_figures(page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
