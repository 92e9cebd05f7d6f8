"""The command search.py: the presets, then generations of candidates, then the final."""

import json
import math
import shutil
import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..entry import InputError
from ..results.reading import read_result
from .budget import Budget
from .field import Field
from .final import final_batches, final_job
from .flags import first_flags, later_flags, parse_call
from .generation import compile_batches, generation_size, make_batches, race
from .layouts import name_of
from .proposals import in_turns
from .replay import next_candidates
from .subjects import read_subjects
from .workshop import OutOfTime, Workshop, after, call, exit_on_signals

LONGEST_NAME = 60
# The final has more layouts than the first run, and longer rounds.
FINAL_RUNS = 1.5
# Of the budget, for each of the two traces.
TRACE_SHARE = 0.15


def _progress(field: Field) -> str:
    name = name_of(field.best)
    short = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 3] + "..."
    is_new = field.best in field.tried
    lead = f"about {field.gain:.2f}x the best built-in layout" if is_new else "which is built in"
    failed = f", {len(field.failed)} failed" if field.failed else ""
    return f"{field.subject.label}: {len(field.tried)} tried{failed}. Best so far: {short}, {lead}."


def evolve(
    fields: Sequence[Field], program: str, flags: tuple[str, ...], shop: Workshop, budget: Budget
) -> None:
    shop.grace_until = budget.end
    while budget.has_room(shop):
        made = {
            field: make_batches(
                field, next_candidates(field, generation_size(field), shop, program), flags
            )
            for field in fields
            if not field.is_done
        }
        # Each subject's most promising batch comes first.
        batches = list(in_turns(*made.values()))
        if not batches:
            return
        budget.say(f"Compiling {sum(len(batch.candidates) for batch in batches)} layouts.")
        ready = compile_batches(batches, shop, budget.compiling_deadline(shop))
        race(ready, shop, budget.deadline(shop))
        for field, own in made.items():
            tried = [c in field.tried for batch in own for c in batch.candidates]
            if any(tried):
                field.end_generation(is_whole=all(tried))
                budget.say(_progress(field))
        if not any(c in batch.field.tried for batch in batches for c in batch.candidates):
            return


def _trace(program: str | Path, result: Path, options: Namespace, budget: Budget) -> None:
    """Without a trace all else works, and the result says why there is none."""
    # A resumed search has no program for a final that it had finished.
    if Path(program).exists() and read_result(result).runs[0].backend == "cuda":
        with suppress(OutOfTime):
            command = [program, "--trace", *options.others, f"--benchmark_out={result}"]
            deadline = time.monotonic() + TRACE_SHARE * budget.seconds
            call(command, result.with_suffix(".trace.log"), after(deadline))


def _summary(field: Field) -> dict[str, object]:
    return {
        "workload": field.subject.workload,
        "axes": field.subject.axes,
        "tried": len(field.tried),
        "generations": field.generations,
        "ended": "no_gain" if field.is_done else "budget",
        "guided_by": field.subject.guided_by,
        "finalists": [name_of(candidate) for candidate in field.finalists()],
        "failed": [{"layout": name_of(c), "message": text} for c, text in field.failed.items()],
    }


def _write_result(measured: Path, out: Path, fields: Sequence[Field], budget: Budget) -> None:
    document = json.loads(measured.read_bytes())
    for trace in document.get("traces", []):
        trace["file"] = f"{measured.parent.name}/{trace['file']}"
    document["search"] = {
        "seconds": round(budget.spent, 1),
        "budget_seconds": budget.seconds,
        "subjects": [_summary(field) for field in fields],
    }
    draft = out.with_name(out.name + ".draft")
    draft.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(out)


def search(options: Namespace, shop: Workshop) -> int:
    budget, first = Budget(options.search), shop.kept / "presets.json"
    budget.say("Measuring the built-in layouts.")
    command = [options.program, *first_flags(options), f"--benchmark_out={first}"]
    status = call(command)
    # Where the program fails, it has said why. A wrong call leaves the last result in its place.
    if status == 2:
        return 2
    if options.benchmark_out.is_file():
        options.benchmark_out.replace(f"{options.benchmark_out}.previous")
    if status not in (0, 1) or not first.exists() or not read_result(first).runs[0].complete:
        return 1
    _trace(options.program, first, options, budget)
    first_seconds = budget.spent
    subjects, refused = read_subjects(first)
    for advice in refused:
        budget.say(f"No search for {advice.workload}: {advice.refusal}")
    context = read_result(first).runs[0].context
    fields = [Field(subject, int(context["seed"])) for subject in subjects]
    budget.set_aside(FINAL_RUNS * first_seconds, final_batches(fields))
    evolve(fields, options.program, later_flags(options, context, final=False), shop, budget)
    if any(not field.tried and not field.is_done for field in fields):
        more = f"--search={3 * options.search} --resume"
        budget.say(f"The budget is too small to try a layout. Run again with {more}")

    measured = first
    if any(field.finalists() for field in fields):
        budget.say("Measuring the finalists and the built-in layouts afresh.")
        job = final_job(fields, later_flags(options, context, final=True))
        shop.compile([job], math.inf)
        if not shop.can_run(job):
            raise InputError(f"the finalists do not compile together; see {shop.compiler_log}")
        result = shop.measure(job, math.inf, quiet=False)
        if result is None:
            return 1
        measured = shop.path_of(job)
        _trace(shop.program(job.source), measured, options, budget)
        status |= any(cell.status == "failed" for cell in result.cells)
    _write_result(measured, options.benchmark_out, fields, budget)
    return status


def start(argv: list[str]) -> int:
    options = parse_call(argv)
    out: Path = options.benchmark_out
    kept = out.with_name(out.name + ".search")
    if not options.resume:
        shutil.rmtree(kept, ignore_errors=True)
    kept.mkdir(exist_ok=True)
    return search(options, Workshop(options.build, kept))


def main(argv: list[str]) -> int:
    exit_on_signals()
    return start(argv)
