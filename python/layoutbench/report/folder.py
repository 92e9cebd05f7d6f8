"""Puts a report in its folder without harming what is there."""

import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..entry import InputError

PLOTS = "plots"
VERDICTS, SUMMARY = "verdicts.json", "summary.md"
PREFIX = "layoutbench-"
# How the files of this release's report, and of earlier ones, begin.
MARKS = {
    "report.html": rb"(?s).{0,400}<title>layoutbench",
    SUMMARY: rb"(?s)# layoutbench\n.{0,2000}\n## Result: ",
    "cells.csv": rb"result,(\w+,)*name,",
    VERDICTS: rb'\{\s*"layoutbench_verdicts_schema"',
}


def _start(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(4096)


def free_name(folder: Path, name: str) -> str:
    """One of MARKS, with a prefix if a file that no report wrote has that name."""
    mark = MARKS[name]
    while os.path.lexists(folder / name) and not re.match(mark, _start(folder / name)):
        name = PREFIX + name
    return name


def _earlier_plots(folder: Path) -> list[Path]:
    """The plots that the report being replaced lists as its own. Other files are the user's."""
    names: set[str] = set()
    with suppress(OSError, ValueError, KeyError, TypeError):
        names.update(json.loads((folder / free_name(folder, VERDICTS)).read_bytes())["plots"])
    with suppress(OSError, ValueError):
        summary = (folder / free_name(folder, SUMMARY)).read_text(encoding="utf-8")
        names.update(re.findall(rf"\]\(({PLOTS}/[^)]+)\)", summary))
    return [path for path in (folder / PLOTS).glob("*") if f"{PLOTS}/{path.name}" in names]


def users_plots(folder: Path) -> set[str]:
    """The names, without a suffix, that a new plot must not take."""
    return {path.stem for path in set((folder / PLOTS).glob("*")) - set(_earlier_plots(folder))}


@contextmanager
def report_files(folder: Path) -> Iterator[dict[str, bytes]]:
    """Yields a dict to fill with files by name, once the folder is known to be writable.

    All files are written aside first, so an error or a full disk leaves the last report whole.
    """
    try:
        (folder / PLOTS).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".report-") as staging:
            files: dict[str, bytes] = {}
            yield files
            targets = [folder / name for name in files]
            for index, content in enumerate(files.values()):
                Path(staging, str(index)).write_bytes(content)
            for path in set(_earlier_plots(folder)) - set(targets):
                path.unlink()
            for index, target in enumerate(targets):
                Path(staging, str(index)).replace(target)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
