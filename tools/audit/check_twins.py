"""Checks that the library's kernels, by every route, are within 3% of their hand-written twins.

A program in aos and in soa must be neither slower nor faster than its twin by more than that: a
slow twin would hide a slow library. Its advice may be faster than the fastest of its twins.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

from layoutbench.entry import InputError
from layoutbench.report.words import terms, units
from layoutbench.report.words.causes import say
from layoutbench.results.document import decode
from layoutbench.results.records import AOS, BASELINES, SOA, Cell
from layoutbench.results.selecting import grouped
from layoutbench.results.shards import read_results
from layoutbench.verdicts.advice import Advice
from layoutbench.verdicts.judging import judge

MOST = 1.03
SUFFIX = "_twin"
HEADINGS = ("program", "n", "aos / twin", "soa / twin", "advice / best twin", "", "advice")


def ratios(rows: list[dict[str, Any]]) -> dict[str, list[float]]:
    """For each twin, the times of the library's kernels in the same cell over its own."""
    timed = [row for row in rows if row.get("verified") and "control" not in row["keys"]]
    found = {}
    for twin in timed:
        path = twin["keys"].get("path", "")
        if path.endswith(SUFFIX):
            wanted = twin["keys"] | {"path": path.removesuffix(SUFFIX), "route": None}
            same = (row for row in timed if row["keys"] | {"route": None} == wanted)
            found[twin["name"]] = [row["real_time"] / twin["real_time"] for row in same]
    return {name: each for name, each in found.items() if each}


def held(cell: Cell | None, twin: Cell | None, least: float = 1 / MOST) -> tuple[str, bool]:
    """The ratio with the twin's time, and whether it passes. A missing time does not."""
    if not twin or not twin.measured:
        return f"twin {twin.status}" if twin else "no twin", False
    if not cell or not cell.measured:
        return cell.status if cell else "no cell", False
    ratio = cell.time_ns / twin.time_ns
    return f"{ratio:.3f} ({units.duration(twin.time_ns)})", least <= ratio <= MOST


def program_row(advice: Advice, cells: list[Cell]) -> tuple[list[str], bool]:
    """For the cold steps of one size."""
    twins = {cell.layout: cell for cell in cells if cell.is_twin}
    own = {c.layout: c for c in cells if c.is_choice and c.route == BASELINES["route"]}
    checks = [held(own.get(layout), twins.get(layout)) for layout in (AOS, SOA)]
    advised = advice.advised
    if advised and advised.total.n != cells[0].n:
        checks.append(("", True))
        name = ""
    else:
        best = min(twins.values(), key=lambda cell: (not cell.measured, cell.time_ns), default=None)
        checks.append(held(advised.total if advised else None, best, least=0))
        name = terms.choice_name(advised) if advised else ""
        name = say(advice.refusal) if advice.refusal else name
    good = all(passes for _, passes in checks) and all(twin.measured for twin in twins.values())
    start = [terms.title(advice), units.count(cells[0].n)]
    return [*start, *(text for text, _ in checks), "ok" if good else "MISS", name], good


def program_rows(paths: list[Path]) -> list[tuple[list[str], bool]]:
    """A row for the size that the advice is for, and for any other at which a twin was timed."""
    rows = []
    for workload in (w for result in read_results(paths) for w in judge(result).workloads):
        steps = [c for c in workload.cells if c.is_program and not c.is_control]
        for advice in workload.advice if any(cell.is_twin for cell in steps) else ():
            cold = (c for c in steps if c.axes == advice.axes and c.cache == "cold")
            rows += [
                program_row(advice, cells)
                for n, cells in grouped(cold, lambda cell: cell.n).items()
                if not advice.advised
                or n == advice.advised.total.n
                or any(cell.is_twin and cell.status != "skipped" for cell in cells)
            ]
    return rows


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(HEADINGS, *rows, strict=True)]
    for row in (HEADINGS, *rows):
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", metavar="RESULT.json", type=Path, nargs="+", help="with twins")
    paths = parser.parse_args(argv).results
    try:
        files = [decode(path)["benchmarks"] for path in paths]
        found = [item for rows in files for item in ratios(rows).items()]
        has_programs = any(row["keys"].get("family") == "program" for r in files for row in r)
        programs = program_rows(paths) if has_programs else []
    except (InputError, OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"needs result files of this release ({error})")
    if not found and not programs:
        parser.error("the result has no twin beside a kernel of the library")
    for name, each in found:
        print(f"{min(each):.3f} to {max(each):.3f}  {name}")
    if programs:
        print_table([texts for texts, _ in programs])
    kernels_pass = all(max(each) <= MOST for _, each in found)
    return 0 if kernels_pass and all(good for _, good in programs) else 1


if __name__ == "__main__":
    sys.exit(main())
