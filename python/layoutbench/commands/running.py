"""layoutbench-run: sets up, builds, measures and writes the report."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from pathlib import Path

from ..entry import InputError, Stopped, say
from ..system import places, set_up
from .benchmark import SOME_FAILED, Benchmark, answer, build_benchmark
from .call import Call, read_call
from .folders import claim, move_to_earlier, own_folder

SEARCH_SECONDS = 120
USAGE = f"""[FILE.cu] [--search[=SECONDS]] [OPTIONS] [-- COMPILER FLAGS AND SOURCES]
Measures the kernels in FILE.cu, or else the built-in ones, and writes results/latest/report.html.
--search also looks for layouts that beat the built-in ones, for {SEARCH_SECONDS} s by default.
OPTIONS are those of the benchmark:
"""


def _take_search_seconds(called: Call) -> int | None:
    if "--search" not in called.flags:
        return None
    text = called.flags.pop("--search")
    if text is not None and not re.fullmatch(r"[1-9][0-9]{0,6}", text.strip()):
        raise InputError(
            f"--search: '{text}' is not a whole number of seconds, such as --search=300"
        )
    if not called.file:
        raise InputError("--search needs a file of yours, such as examples/search/agents.cu")
    for flag in ("--shard", "--profile", "--benchmark_format"):
        if flag in called.flags:
            raise InputError(
                f"a search is many runs, and cannot take {flag}; leave one of them out"
            )
    return SEARCH_SECONDS if text is None else int(text)


@contextmanager
def _on_stop_say(text: str) -> Iterator[None]:
    try:
        yield
    except Stopped:
        say(f"Stopped. {text}")
        raise


def _load_report() -> None:
    for module in ("pages", "plots.gallery"):
        import_module(f"..report.{module}", __package__)


def write_report(results: Sequence[Path], folder: Path) -> int:
    from ..report import main

    return main([f"--output={folder}", "--", *map(str, results)])


def _measure(benchmark: Benchmark, called: Call, result: Path, search_seconds: int | None) -> int:
    if search_seconds and benchmark.project:
        from ..search.command import search_file

        with _on_stop_say("What was measured is kept; run again with --search --resume to go on."):
            flags = called.flags.without("--benchmark_out")
            return search_file(benchmark.project, benchmark.path, flags, result, search_seconds)
    # The verdicts say what a thousand rows would, so the rows stay in the file unless asked for.
    rows = None if "--benchmark_format" in called.flags else subprocess.DEVNULL
    with _on_stop_say(f"What is finished is in {result}; run again with --resume to go on."):
        return benchmark.measure(called.flags, result, rows, meanwhile=_load_report)


def main(argv: list[str]) -> int:
    called = read_call(argv)
    search_seconds, flags = _take_search_seconds(called), called.flags
    if not called.measures:
        return answer(called, USAGE)
    set_up.python_packages()
    named = flags.get("--benchmark_out")
    result = Path(named) if named else own_folder("latest") / "result.json"
    with claim(result.parent):
        benchmark = build_benchmark(called, places.build_folder())
        if status := benchmark.check(flags):
            return status
        if not named and "--resume" not in flags:
            move_to_earlier(result.parent)
        status = _measure(benchmark, called, result, search_seconds)
        if status <= SOME_FAILED and result.is_file():
            with redirect_stdout(sys.stderr if "--benchmark_format" in flags else sys.stdout):
                write_report([result], result.parent)
        return status
