"""layoutbench-shard: one task of a Slurm array job. It measures a shard, and reports on all."""

import os
from pathlib import Path

from ..entry import InputError
from ..system import places, set_up
from ..system.gpu import query_gpus
from ..system.processes import locked, writable
from .benchmark import SOME_FAILED, build_benchmark
from .call import read_call
from .running import write_report


def _slurm(name: str) -> int:
    return int(os.environ[f"SLURM_ARRAY_TASK_{name}"])


def _tasks(folder: Path) -> range:
    """The first array sets how many shards there are. A later one may name only some tasks."""
    memo = folder / ".tasks"
    with locked(folder / ".lock"):
        if not (memo.exists() and memo.read_bytes()):
            if _slurm("MAX") - _slurm("MIN") + 1 != _slurm("COUNT"):
                raise InputError(
                    f"the first array for {folder} must have no gaps, like --array=1-4"
                )
            memo.write_text(f"{_slurm('MIN')} {_slurm('MAX')}\n", "utf-8")
        first, last = map(int, memo.read_bytes().split())
    return range(first, last + 1)


def main(argv: list[str]) -> int:
    if "SLURM_ARRAY_TASK_ID" not in os.environ or not argv or argv[0].startswith("-"):
        raise InputError("takes FOLDER [FILE] [flags], in a job of sbatch --array=1-N")
    called = read_call(argv[1:])
    set_up.python_packages()
    folder = writable(Path(argv[0]), "name a folder of yours")
    task, tasks = _slurm("ID"), _tasks(folder)
    if task not in tasks:
        raise InputError(
            f"the run in {folder} has tasks {tasks[0]}-{tasks[-1]}; "
            "submit some of those, or name a new folder"
        )
    number = tasks.index(task) + 1
    running = f"task {task} of {folder} is still running; wait for it, or cancel it"
    with locked(folder / f".lock-{number}", if_taken=running):
        # Each kind of GPU gets a build of its own, for its own architecture.
        kind = next(iter(query_gpus("compute_cap")), "host")
        benchmark = build_benchmark(called, places.build_folder(f"build-{kind}"))
        result = folder / f"shard-{number}.json"
        if result.is_file():
            called.flags["--resume"] = None
        called.flags["--shard"] = f"{number}/{len(tasks)}"
        status = benchmark.measure(called.flags, result)
        if status <= SOME_FAILED:
            with locked(folder / ".lock"):
                write_report(sorted(folder.glob("shard-*.json")), folder)
        return status
