"""The results that the repository publishes: those of one GPU, in a folder under results/."""

from functools import cache
from pathlib import Path

from layoutbench.report.words import terms
from layoutbench.results.reading import read_result
from layoutbench.results.records import Cell
from layoutbench.verdicts.advice import Advice
from layoutbench.verdicts.judging import Verdicts, judge
from tools import ROOT

# Other folders there hold the user's own runs.
FOLDER = ROOT / "results/h100"
GPU = FOLDER.name.upper()
# Within that folder: the full preset, the real codes, and a folder for each search.
SUITE = "result.json.xz"
PROGRAMS, SEARCHES = f"programs/{SUITE}", f"search/*/{SUITE}"
# Of `layoutbench-app`, one for each public program. Their table stands for a summary.
APPLICATIONS, APPLICATIONS_PAGE = "applications/*.json.xz", "applications.md"


@cache
def judged(path: Path) -> Verdicts:
    return judge(read_result(path))


def files(*patterns: str) -> list[Path]:
    every = patterns or (SUITE, PROGRAMS, SEARCHES)
    return [path for pattern in every for path in sorted(FOLDER.glob(pattern))]


def advice_in(*patterns: str) -> dict[str, Advice]:
    """By the title that the report gives it, such as `gather, random`."""
    return {terms.title(a): a for path in files(*patterns) for a in judged(path).advice}


def largest_cell(family: str, workload: str, keys: dict[str, str]) -> Cell | None:
    """The measured one of the full preset that has these keys."""
    found = (
        cell
        for cell in judged(FOLDER / SUITE).result.cells
        if (cell.family, cell.workload) == (family, workload)
        if cell.measured and not cell.is_control and keys.items() <= cell.keys.items()
    )
    return max(found, key=lambda cell: cell.n, default=None)
