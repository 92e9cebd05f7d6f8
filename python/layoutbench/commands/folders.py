"""The folder of a run's result: one run writes there at a time, and none loses an earlier one."""

import shutil
import tempfile
import time
from contextlib import AbstractContextManager
from pathlib import Path

from ..entry import InputError, say
from ..system.places import results_folder
from ..system.processes import locked, writable

LOCK = ".layoutbench.lock"
WAYS_TO_NAME = "--benchmark_out or LAYOUTBENCH_RESULTS"


def own_folder(name: str) -> Path:
    return writable(results_folder() / name, "set LAYOUTBENCH_RESULTS to a folder of yours")


def claim(folder: Path) -> AbstractContextManager[None]:
    fix = f"name a folder of yours in {WAYS_TO_NAME}"
    if not folder.is_dir():
        raise InputError(f"cannot write to {folder}; {fix}")
    taken = f"another run is writing to {folder}; wait for it, or name another folder in"
    return locked(writable(folder, fix) / LOCK, if_taken=f"{taken} {WAYS_TO_NAME}")


def move_to_earlier(folder: Path) -> None:
    entries = [entry for entry in folder.iterdir() if entry.name != LOCK]
    if not entries:
        return
    earlier = folder.with_name("earlier")
    earlier.mkdir(exist_ok=True)
    stamp = time.strftime("%Y%m%d-%H%M%S-", time.localtime(folder.stat().st_mtime))
    kept = tempfile.mkdtemp(prefix=stamp, dir=earlier)
    shutil.copymode(folder, kept)
    for entry in entries:
        shutil.move(entry, kept)
    say(f"The previous run is now in {kept}")
