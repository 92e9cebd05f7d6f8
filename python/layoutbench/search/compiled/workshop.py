"""Compiles and runs generated files. Every result is kept, so a resumed search repeats none."""

import hashlib
import math
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...entry import InputError
from ...results.reading import read_result
from ...results.records import Result
from ...system.processes import POLL_SECONDS, OutOfTime, after, call, call_logged

# When the first program is ready, those that compile beside it get this share of its time more.
STRAGGLING = 0.25


def digest(*texts: str) -> str:
    return "batch_" + hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Job:
    source: str
    flags: tuple[str, ...]


class Workshop:
    """`build` is a configured folder of cmake/user, whose CMake needs `variables` in its
    environment. `kept` takes the results and the logs."""

    def __init__(self, build: Path, variables: Mapping[str, str], kept: Path) -> None:
        self.build, self.variables, self.kept = build, variables, kept
        self.compiler_log = kept / "compiler.log"
        # The longest that one program has taken.
        self.compile_seconds = 0.0
        # Until the first layouts are timed, work goes on past its deadline, up to this time.
        self.grace_until = 0.0

    def program(self, source: str) -> Path:
        return self.build / digest(source)

    def path_of(self, job: Job) -> Path:
        return self.kept / f"{digest(job.source, *job.flags)}.json"

    def _kept(self, job: Job) -> Result | None:
        result = read_result(self.path_of(job)) if self.path_of(job).exists() else None
        return result if result and result.runs[0].complete else None

    def can_run(self, job: Job) -> bool:
        return self.program(job.source).exists() or self._kept(job) is not None

    def compile(self, jobs: Sequence[Job], deadline: float) -> bool:
        """Whether it ended in time. It goes on past errors: `can_run` says what came of each."""
        sources = dict.fromkeys(job.source for job in jobs if not self.can_run(job))
        if not sources:
            return True
        for earlier in self.build.glob("batch_*.cu"):
            earlier.unlink()
        for source in sources:
            (self.build / f"{digest(source)}.cu").write_text(source, encoding="utf-8")
        if call_logged(["cmake", self.build], self.compiler_log, variables=self.variables):
            raise InputError(f"CMake failed; see {self.compiler_log}")
        keep_going = ["-k", "0"] if (self.build / "build.ninja").exists() else ["-k"]
        command = ["cmake", "--build", str(self.build), "--target", "search", "--", *keep_going]
        start = waited_until = time.monotonic()

        def is_late() -> bool:
            nonlocal waited_until
            now = time.monotonic()
            if not any(self.program(source).exists() for source in sources):
                waited_until = now + POLL_SECONDS + STRAGGLING * (now - start)
            return now > max(deadline, min(waited_until, self.grace_until))

        try:
            call_logged(command, self.compiler_log, variables=self.variables, is_late=is_late)
        except OutOfTime:
            return False
        finally:
            turns = math.ceil(len(sources) / len(os.sched_getaffinity(0)))
            self.compile_seconds = max(self.compile_seconds, (time.monotonic() - start) / turns)
        return True

    def measure(self, job: Job, deadline: float, quiet: bool = True) -> Result | None:
        """None if the program did not finish its file."""
        if kept := self._kept(job):
            return kept
        path = self.path_of(job)
        # A resumed search may have kept a batch's first rounds, and not its program.
        if not self.compile([job], deadline):
            raise OutOfTime
        path.unlink(missing_ok=True)
        command = [str(self.program(job.source)), *job.flags, f"--benchmark_out={path}"]
        is_late = after(max(deadline, self.grace_until))
        if quiet:
            call_logged(command, path.with_suffix(".log"), is_late=is_late)
        else:
            call(command, stdout=subprocess.DEVNULL, is_late=is_late)
        self.grace_until = 0.0
        return self._kept(job)
