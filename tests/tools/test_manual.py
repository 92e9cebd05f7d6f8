"""The manual agrees with the published results and with the tree."""

import re
import subprocess

import pytest

from tools import ROOT
from tools.publish.pages import pages, with_figures
from tools.publish.published import PROGRAMS, SUITE, advice_in
from tools.publish.tables import RULES, slowdowns

PAGES = [*pages(), ROOT / "CHANGELOG.md"]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def dead_links(page):
    dead = []
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append(f"{page.name}: {path}#{anchor}")
    return dead


def test_the_figures_are_those_of_the_published_results():
    for page in pages():
        text = page.read_text("utf-8")
        assert text == with_figures(text), f"{page.name}: run python -m tools.publish.pages"


def test_a_figure_that_was_edited_is_put_right():
    readme = (ROOT / "README.md").read_text("utf-8")
    edited = re.sub(r"\d\.\d+x", "99x", readme)
    assert edited != readme
    assert with_figures(edited) == with_figures(readme)


def test_each_rule_for_choosing_is_within_a_tenth_of_the_fastest_layout():
    advice = advice_in(SUITE, PROGRAMS)
    for usage, layout, title, record in RULES:
        assert slowdowns(advice[title], record)[layout] <= 1.1, usage


def test_the_readmes_kernel_is_that_of_the_example():
    (code,) = re.findall(r"(?s)```cpp\n(.*?)```", (ROOT / "README.md").read_text("utf-8"))
    quoted = {line.partition("//")[0].strip() for line in code.splitlines()} - {"..."}
    example = (ROOT / "examples/programs/particle_in_cell.cu").read_text().splitlines()
    assert quoted <= {line.strip() for line in example}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    assert dead_links(page) == []
    named = r"(?<![\w/])(?:scripts|examples|tests|tools|python)/[\w/]+\.(?:py|sh|cu|sbatch|txt)\b"
    assert [path for path in re.findall(named, prose(page)) if not (ROOT / path).exists()] == []


def test_a_link_to_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `for_each`\n[a](#a-for_each) [b](page.md#gone) ![c](gone.png)\n")
    assert dead_links(page) == ["page.md: page.md#gone", "page.md: gone.png#"]


def test_the_installed_manual_has_no_dead_links(tmp_path):
    """In the smallest install, which needs no build. A wheel has the same files, and more."""
    build, prefix = tmp_path / "build", tmp_path / "prefix"
    smallest = ["-DLAYOUTBENCH_BENCHMARKS=OFF", "-DLAYOUTBENCH_CUDA=OFF"]
    subprocess.run(["cmake", "-S", ROOT, "-B", build, *smallest], check=True)
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True)
    installed = [prefix / "share/layoutbench" / page.relative_to(ROOT) for page in PAGES]
    assert [link for page in installed for link in dead_links(page)] == []
