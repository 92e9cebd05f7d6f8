"""The executable that measures: the built-in suite, or the one made from a user's file."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..arguments import Flags
from ..build import checkout
from ..build.user_file import UserProject, user_project
from ..system import places
from ..system.gpu import has_gpu, is_gpu_hidden
from ..system.processes import Output, call
from .call import Call

# The benchmark's exit status when all ran, but a check failed. Above it, the call was wrong.
SOME_FAILED = 1


@dataclass(frozen=True)
class Benchmark:
    path: Path
    project: UserProject | None = None

    def command(self, flags: Flags, result: Path | None = None) -> list[str]:
        if result:
            flags = Flags(flags | {"--benchmark_out": str(result)})
        return [str(self.path), *flags.words()]

    def check(self, flags: Flags) -> int:
        """Lets it refuse a wrong call before the last result is moved out of the way."""
        listing = Flags({"--benchmark_out": "unused.json", **flags, "--benchmark_list_tests": None})
        return call(self.command(listing), stdout=subprocess.DEVNULL)

    def measure(
        self,
        flags: Flags,
        result: Path,
        rows: Output = None,
        meanwhile: Callable[[], object] = lambda: None,
    ) -> int:
        """`meanwhile` runs beside the trace, when nothing is timed any more."""
        status = call(self.command(flags, result), stdout=rows)
        if status <= SOME_FAILED:
            # The report says why, if this leaves no trace.
            tracing = [*self.command(flags, result), "--trace"]
            call(tracing, stderr=subprocess.DEVNULL, meanwhile=meanwhile)
        return status


def _will_use_gpu(flags: Flags) -> bool:
    return (
        "host" not in (flags.get("--backend") or "").lower() and not is_gpu_hidden() and has_gpu()
    )


def build_benchmark(called: Call, build: Path) -> Benchmark:
    if called.file:
        with checkout.building_in(build):
            gpu_only = _will_use_gpu(called.flags)
            project = user_project(called.file, called.compiler_flags, build, gpu_only)
            return Benchmark(project.build(), project)
    if places.CHECKOUT is None:
        return Benchmark(places.prefix() / "bin/layoutbench")
    with checkout.building_in(build):
        checkout.configure(places.CHECKOUT, build)
        checkout.build_target(build, "layoutbench")
    return Benchmark(build / "layoutbench")


def answer(called: Call, usage: str) -> int:
    """For a call that measures nothing. `usage` is the help on what only the command takes."""
    benchmark = build_benchmark(called, places.build_folder())
    if "--help" in called.flags or "-h" in called.flags:
        print(f"Usage: {Path(sys.argv[0]).name} {usage}", flush=True)
    return call(benchmark.command(called.flags))
