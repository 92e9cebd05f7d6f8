"""`--search` for a user's file: the presets, then generations of candidates, then the final."""

import json
import math
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..arguments import Flags
from ..build.user_file import UserProject
from ..entry import InputError
from ..report.words.causes import say
from ..results.reading import read_result
from ..system.processes import OutOfTime, after, call, call_logged
from .budget import Budget
from .compiled.final import final_batches, final_job
from .compiled.flags import common_flags, first_flags, later_flags
from .compiled.library import Library
from .compiled.runner import CompilingRunner
from .compiled.workshop import Workshop
from .evolving import evolve
from .layouts import name_of
from .population import Population
from .subjects import read_subjects

# The final has more layouts than the first run, and longer rounds.
FINAL_RUNS = 1.5
# Of the budget, for each of the two traces.
TRACE_SHARE = 0.15


def _trace(program: Path, result: Path, flags: Flags, budget: Budget) -> None:
    """Without a trace all else works, and the result says why there is none."""
    # A resumed search has no program for a final that it had finished.
    if program.exists() and read_result(result).runs[0].backend == "cuda":
        with suppress(OutOfTime):
            command = [
                str(program),
                "--trace",
                *common_flags(flags).words(),
                f"--benchmark_out={result}",
            ]
            deadline = time.monotonic() + TRACE_SHARE * budget.seconds
            call_logged(command, result.with_suffix(".trace.log"), is_late=after(deadline))


def _summary(population: Population) -> dict[str, object]:
    return {
        "workload": population.subject.workload,
        "axes": population.subject.axes,
        "tried": len(population.tried),
        "generations": population.generations,
        "ended": "no_gain" if population.is_done else "budget",
        "guided_by": population.subject.guided_by,
        "finalists": [name_of(candidate) for candidate in population.finalists()],
        "failed": [
            {"layout": name_of(c), "message": text} for c, text in population.failed.items()
        ],
    }


def _write_result(
    measured: Path, out: Path, populations: Sequence[Population], budget: Budget
) -> None:
    document = json.loads(measured.read_bytes())
    for trace in document.get("traces", []):
        trace["file"] = f"{measured.parent.name}/{trace['file']}"
    document["search"] = {
        "seconds": round(budget.spent, 1),
        "budget_seconds": budget.seconds,
        "subjects": [_summary(population) for population in populations],
    }
    draft = out.with_name(out.name + ".draft")
    draft.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(out)


def search(program: Path, flags: Flags, out: Path, seconds: int, shop: Workshop) -> int:
    budget, first = Budget(seconds), shop.kept / "presets.json"
    budget.say("Measuring the built-in layouts.")
    command = [str(program), *first_flags(flags).words(), f"--benchmark_out={first}"]
    status = call(command, stdout=subprocess.DEVNULL)
    # Where the program fails, it has said why. A wrong call leaves the last result in its place.
    if status == 2:
        return 2
    if out.is_file():
        out.replace(f"{out}.previous")
    if status not in (0, 1) or not first.exists() or not read_result(first).runs[0].complete:
        return 1
    _trace(program, first, flags, budget)
    first_seconds = budget.spent
    library = Library(program)
    subjects, refused = read_subjects(first, library.describe)
    for advice in refused:
        if advice.refusal:
            budget.say(f"No search for {advice.workload}: {say(advice.refusal)}")
    context = read_result(first).runs[0].context
    populations = [Population(subject, int(context["seed"])) for subject in subjects]
    budget.set_aside(FINAL_RUNS * first_seconds, final_batches(populations))
    shop.grace_until = budget.end
    runner = CompilingRunner(shop, library, later_flags(flags, context, is_final=False))
    evolve(populations, runner, budget)
    if any(not population.tried and not population.is_done for population in populations):
        more = f"--search={3 * seconds} --resume"
        budget.say(f"The budget is too small to try a layout. Run again with {more}")

    measured = first
    if any(population.finalists() for population in populations):
        budget.say("Measuring the finalists and the built-in layouts afresh.")
        job = final_job(populations, later_flags(flags, context, is_final=True))
        shop.compile([job], math.inf)
        if not shop.can_run(job):
            raise InputError(f"the finalists do not compile together; see {shop.compiler_log}")
        result = shop.measure(job, math.inf, quiet=False)
        if result is None:
            return 1
        measured = shop.path_of(job)
        _trace(shop.program(job.source), measured, flags, budget)
        status |= any(cell.status == "failed" for cell in result.cells)
    _write_result(measured, out, populations, budget)
    return status


def search_file(project: UserProject, program: Path, flags: Flags, out: Path, seconds: int) -> int:
    kept = out.with_name(out.name + ".search")
    if "--resume" not in flags:
        shutil.rmtree(kept, ignore_errors=True)
    kept.mkdir(exist_ok=True)
    # Its programs serve once, and another search may be running on the same file.
    with tempfile.TemporaryDirectory(prefix="search-", dir=project.folder.parent) as build:
        project.configure(Path(build))
        return search(program, flags, out, seconds, Workshop(Path(build), project.variables, kept))
