"""Puts a report in its folder without harming what is there."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..entry import InputError

PLOTS = "plots"
VERDICTS = "verdicts.json"


def _earlier_plots(folder: Path) -> list[Path]:
    """The plots that the report being replaced lists as its own. Other files are the user's."""
    try:
        names = set(json.loads((folder / VERDICTS).read_bytes())["plots"])
    except (OSError, ValueError, KeyError, TypeError):
        return []
    return [path for path in (folder / PLOTS).glob("*") if f"{PLOTS}/{path.name}" in names]


@contextmanager
def report_files(folder: Path, inputs: list[Path]) -> Iterator[dict[str, bytes]]:
    """Yields a dict to fill with files by name, once the folder is known to be writable.

    All files are written aside first, so an error or a full disk leaves the last report whole.
    """
    try:
        (folder / PLOTS).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".report-") as staging:
            files: dict[str, bytes] = {}
            yield files
            targets = [folder / name for name in files]
            for path in {path.resolve() for path in inputs} & {t.resolve() for t in targets}:
                raise InputError(f"the report would replace its input {path}; choose another -o")
            for index, content in enumerate(files.values()):
                Path(staging, str(index)).write_bytes(content)
            for path in set(_earlier_plots(folder)) - set(targets):
                path.unlink()
            for index, target in enumerate(targets):
                Path(staging, str(index)).replace(target)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
