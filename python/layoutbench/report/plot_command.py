"""The command plot.py."""

from dataclasses import replace
from pathlib import Path

from ..arguments import Parser
from ..results.document import MAX_FILE_BYTES
from ..results.shards import read_results
from ..verdicts.judging import Verdicts, judge
from .cell_table import cells_csv
from .folder import MARKS, PLOTS, PREFIX, VERDICTS, free_name, report_files, users_plots
from .terminal import terminal_lines
from .verdict_file import verdicts_json


def _free_stem(stem: str, taken: set[str]) -> str:
    return _free_stem(PREFIX + stem, taken) if stem in taken else stem


def _build(all_verdicts: list[Verdicts], folder: Path) -> dict[str, bytes]:
    # Imported late, so that a wrong call or file is refused before matplotlib loads.
    from .pages import render_pages
    from .plots.gallery import draw_plots

    plots = [
        draw_plots(verdicts, prefix=f"{number}-" if len(all_verdicts) > 1 else "")
        for number, verdicts in enumerate(all_verdicts, 1)
    ]
    taken = users_plots(folder)
    plots = [[replace(p, stem=_free_stem(p.stem, taken)) for p in drawn] for drawn in plots]
    images = {
        f"{PLOTS}/{plot.stem}.{suffix}": content
        for drawn in plots
        for plot in drawn
        for suffix, content in (("png", plot.png), ("svg", plot.svg))
    }
    texts = render_pages(all_verdicts, plots)
    texts["cells.csv"] = cells_csv([verdicts.result for verdicts in all_verdicts])
    texts[VERDICTS] = verdicts_json(all_verdicts, list(images))
    return images | {free_name(folder, name): text.encode() for name, text in texts.items()}


def main(argv: list[str]) -> int:
    parser = Parser(
        description="Prints the advice from layoutbench results, and writes report.html, "
        "verdicts.json, summary.md, cells.csv and plots/.",
    )
    parser.add_argument(
        "results",
        metavar="RESULT.json",
        type=Path,
        nargs="+",
        help=f"plain or .xz, up to {MAX_FILE_BYTES // 2**20} MiB each; the shards of a run are "
        "joined, and different runs stand side by side",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        help="folder for the report (default: that of the first result)",
    )
    arguments = parser.parse_args(argv)
    folder: Path = arguments.output or arguments.results[0].parent
    all_verdicts = [judge(result) for result in read_results(arguments.results)]
    with report_files(folder) as files:
        files |= _build(all_verdicts, folder)
    print(*("\n".join(terminal_lines(verdicts)) for verdicts in all_verdicts), sep="\n\n")
    kept = [name for name in MARKS if name not in files]
    note = f" (your {', '.join(kept)} stays; the report's has the prefix {PREFIX})" if kept else ""
    print(f"Report: {folder / free_name(folder, 'report.html')}{note}")
    return 0
