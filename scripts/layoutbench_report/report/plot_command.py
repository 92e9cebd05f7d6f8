"""The command plot.py."""

from pathlib import Path

from ..arguments import Parser
from ..results.reading import MAX_FILE_BYTES
from ..results.shards import read_results
from ..verdicts.judging import Verdicts, judge
from .cell_table import cells_csv
from .folder import PLOTS, VERDICTS, report_files
from .terminal import terminal_lines
from .verdict_file import verdicts_json


def _build(all_verdicts: list[Verdicts]) -> dict[str, bytes]:
    # Imported late, so that a wrong call or file is refused before matplotlib loads.
    from .pages import render_pages
    from .plots.gallery import draw_plots

    plots = [
        draw_plots(verdicts, prefix=f"{number}-" if len(all_verdicts) > 1 else "")
        for number, verdicts in enumerate(all_verdicts, 1)
    ]
    images = {
        f"{PLOTS}/{plot.stem}.{suffix}": content
        for drawn in plots
        for plot in drawn
        for suffix, content in (("png", plot.png), ("svg", plot.svg))
    }
    texts = render_pages(all_verdicts, plots)
    texts["cells.csv"] = cells_csv([verdicts.result for verdicts in all_verdicts])
    texts[VERDICTS] = verdicts_json(all_verdicts, list(images))
    return images | {name: text.encode() for name, text in texts.items()}


def main(argv: list[str]) -> int:
    parser = Parser(
        prog="plot.py",
        description="Prints the advice from layoutbench results, and writes report.html, "
        "verdicts.json, summary.md, cells.csv and plots/.",
    )
    parser.add_argument(
        "results",
        metavar="RESULT.json",
        type=Path,
        nargs="+",
        help=f"up to {MAX_FILE_BYTES // 2**20} MiB each; the shards of a run are joined, and "
        "different runs stand side by side",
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
    with report_files(folder, arguments.results) as files:
        files |= _build(all_verdicts)
    print(*("\n".join(terminal_lines(verdicts)) for verdicts in all_verdicts), sep="\n\n")
    print(f"Report: {folder / 'report.html'}")
    return 0
