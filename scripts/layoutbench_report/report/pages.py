"""report.html and summary.md."""

import base64
import re
from dataclasses import dataclass

import jinja2

from ..verdicts.judging import Verdicts
from .cell_table import table_rows
from .plots.gallery import KINDS, MOST_FIGURES, Plot
from .words.findings import Finding, adoption, findings
from .words.notes import notes

TABLE_HEADINGS = {
    "result": "result",
    "name": "cell",
    "time_ns": "time, us",
    "useful_gb_per_s": "useful GB/s",
    "share_of_ceiling": "of ceiling",
    "registers": "registers",
    "local_bytes": "local B",
    "occupancy": "occupancy",
    "loop": "loop",
    "status": "status",
    "flags": "flags",
    "message": "message",
}


@dataclass(frozen=True)
class Entry:
    """One workload in one result."""

    findings: list[Finding]
    adoption: tuple[str, str] | None
    plots: dict[str, Plot]


def _markdown_text(text: str) -> str:
    # An underscore inside a word, as in aos_aligned, is not markup.
    return re.sub(r"[\\`*<>&$|~#]|\](?=\()|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _sections(all_verdicts: list[Verdicts], plots: list[list[Plot]]) -> dict[str, list[Entry]]:
    """By workload, an entry for each result, so that results stand side by side."""
    sections: dict[str, list[Entry]] = {}
    for index, (verdicts, drawn) in enumerate(zip(all_verdicts, plots, strict=True)):
        for workload in verdicts.workloads:
            own = {plot.kind: plot for plot in drawn if plot.workload == workload.name}
            entry = Entry(findings(workload), adoption(workload), own)
            if entry.findings or entry.plots:
                blank = [Entry([], None, {})] * len(all_verdicts)
                sections.setdefault(workload.name, blank)[index] = entry
    return sections


def render_pages(all_verdicts: list[Verdicts], plots: list[list[Plot]]) -> dict[str, str]:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.filters["md"] = _markdown_text
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    results = [verdicts.result for verdicts in all_verdicts]
    columns = {k: v for k, v in TABLE_HEADINGS.items() if k != "result" or len(results) > 1}
    context = {
        "all_verdicts": all_verdicts,
        "sections": _sections(all_verdicts, plots),
        "notes": notes,
        "kinds": list(KINDS),
        "plot_limit": MOST_FIGURES if any(len(p) >= MOST_FIGURES for p in plots) else None,
        "columns": columns,
        "rows": [[row[column] for column in columns] for row in table_rows(results)],
    }
    return {
        name: environment.get_template(name).render(context)
        for name in ("report.html", "summary.md")
    }
