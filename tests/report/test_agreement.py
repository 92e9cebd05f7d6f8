"""The advice, each ranking, the terminal, the page, the plots and verdicts.json name one winner."""

import html
import json
import re

import pytest
from matplotlib.colors import to_hex

from layoutbench.report.pages import render_pages
from layoutbench.report.plots.choice_bars import MOST_PANELS, choice_bars
from layoutbench.report.plots.layout_times import layout_times
from layoutbench.report.plots.palette import BLUE
from layoutbench.report.plots.sheet import shortened, spread
from layoutbench.report.terminal import terminal_lines
from layoutbench.report.verdict_file import verdicts_json
from layoutbench.report.words import terms
from layoutbench.results import records
from layoutbench.verdicts.choices import short_name
from synthetic import Builder
from synthetic_drawn import drawn_body, drawn_program
from synthetic_programs import SORTED, Steps
from tools import ROOT
from tools.publish.published import files, judged

PUBLISHED = files()


def rankings_that_hold(entry, workload, keys_by_name):
    """Each ranking in verdicts.json that has the advice among its entrants, and its name there."""
    cells = [keys_by_name[name] for name in entry["cells"]]
    shared = {key: value for key, value in cells[0].items() if all(c[key] == value for c in cells)}
    kinds = {"layouts": "layout", "routes": "route", "tuned_loses": "path"}
    for field, dimension in (kinds if len(cells) == 1 else {"mixes": "layout"}).items():
        for ranking in workload[field]:
            if ranking["keys"] == {key: v for key, v in shared.items() if key != dimension}:
                yield ranking, shared[dimension]


def check_files(verdicts):
    """Gives the number of rankings that hold a piece of advice."""
    (result,) = json.loads(verdicts_json([verdicts], []))["results"]
    pages = render_pages([verdicts], [[]])
    summary, page = pages["summary.md"].replace("\\", ""), html.unescape(pages["report.html"])
    terminal = "\n".join(terminal_lines(verdicts))
    keys_by_name = {cell.row_name: cell.keys for cell in verdicts.result.cells}
    entries = [(entry, w) for w in result["workloads"] for entry in w["advice"]]
    held = 0
    for advice, (entry, workload) in zip(verdicts.advice, entries, strict=True):
        assert entry["cells"] == [cell.row_name for cell in advice.advised.cells]
        for ranking, advised in rankings_that_hold(entry, workload, keys_by_name):
            if not ranking["not_ranked"]:
                assert (ranking["choice"], advised in ranking["winners"]) == (advised, True)
                held += 1
        title, use = terms.title(advice), entry["use"]
        if advice.settled not in (None, advice.baseline):
            assert use == terms.choice_name(advice.advised)
        assert f"| {title} | {use} |" in summary
        assert re.search(
            rf">{re.escape(title)}</a></td>\s*<td class=.use.>{re.escape(use)}</td>", page
        )
        assert f"  {use.partition(', ')[0]}" in terminal
        opening, times = next(
            workload["text"][i : i + 2]
            for i, line in enumerate(workload["text"])
            if line.startswith(f"{title}: ")
        )
        assert opening.startswith(f"{title}: {use}")
        assert f", {terms.choice_name(advice.advised)} takes " in times
    return held


def check_plots(verdicts):
    for workload in (workload for workload in verdicts.workloads if workload.advice):
        panels = choice_bars(verdicts, workload).axes
        for advice, axes in zip(spread(workload.advice, MOST_PANELS), panels, strict=True):
            labels = zip(axes.patches, axes.texts[::2], strict=True)
            blue = [text.get_text() for bar, text in labels if to_hex(bar.get_facecolor()) == BLUE]
            role = "what you have and advised" if advice.advised == advice.baseline else "advised"
            label = shortened(f"{role}: {terms.bar_name(advice.advised)}", 68)
            assert blue == ([label] if advice.settled else [])
    boxed = {row.title: row.advised for row in layout_times(verdicts)}
    for advice in (advice for advice in verdicts.advice if advice.settled):
        title, advised = terms.title(advice), advice.advised
        for record, layout in zip(advised.total.record_names, advised.layouts, strict=True):
            name = short_name(advised.total.subject, layout)
            assert boxed.get(f"{title}: {record}", boxed.get(title, name)) == name


@pytest.mark.parametrize("path", PUBLISHED, ids=lambda path: str(path.parent.relative_to(ROOT)))
def test_a_published_result_names_one_winner_everywhere(path):
    verdicts = judged(path)
    assert check_files(verdicts) >= len(verdicts.advice)
    check_plots(verdicts)


@pytest.mark.parametrize("draw", [drawn_body, drawn_program])
def test_a_drawn_result_names_one_winner_everywhere(tmp_path, draw):
    results = [draw(seed).judge(tmp_path) for seed in range(40)]
    assert sum(map(check_files, results)) >= 30
    for verdicts in results[:12]:
        check_plots(verdicts)


def test_a_ranking_does_not_lead_with_a_tie_that_the_advice_found_beaten(tmp_path):
    """`soa` is plainer than `blocks` and ties with it, but only `soa` loses to the tuned loop."""
    times = {"soa argument tuned": 1e5, "blocks argument scalar": 1.02e5}
    times |= {"soa argument scalar": 1.04e5, "aos argument scalar": 4e5}
    (workload,) = Builder(noise=0).choices(times).judge(tmp_path).workloads
    (scalar,) = (each for each in workload.slices["layout"] if each.cell.path == "scalar")
    assert (workload.advice[0].advised.layout, scalar.leader) == ("blocks", "blocks")
    assert scalar.winners == ["blocks", "soa"]


def test_another_family_of_steps_needs_only_to_be_named(tmp_path, monkeypatch):
    builder = Steps(Builder()).add(SORTED).builder
    expected = terminal_lines(builder.judge(tmp_path))
    for row in builder.rows:
        row["name"] = row["name"].replace("program/", "other/")
    for name in ("PROGRAM_FAMILIES", "RANKED_FAMILIES"):
        monkeypatch.setattr(records, name, getattr(records, name) | {"other"})
    assert terminal_lines(builder.judge(tmp_path)) == expected
