"""Compiles and runs generated files. Every result is kept, so a resumed search repeats none."""

import hashlib
import json
import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from ..entry import InputError
from ..results.reading import read_result
from ..results.records import Result

POLL_SECONDS = 0.1
# When the first program is ready, those that compile beside it get this share of its time more.
STRAGGLING = 0.25


class OutOfTime(Exception):
    pass


def _digest(*texts: str) -> str:
    return "batch_" + hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def exit_on_signals() -> None:
    """By an exception, which lets `call` end the compilers or the program."""
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, lambda received, _: sys.exit(128 + received))


def call(
    command: Sequence[str | Path],
    log: Path | None = None,
    is_late: Callable[[], bool] | None = None,
) -> int:
    """Runs a command to its end. Once it is late, or on a signal, ends all that it started."""
    with log.open("w") if log else nullcontext() as out:
        child = subprocess.Popen(command, stdout=out, stderr=out, start_new_session=True)
    try:
        while not (is_late and is_late()):
            with suppress(subprocess.TimeoutExpired):
                return child.wait(POLL_SECONDS)
        raise OutOfTime
    finally:
        if child.returncode is None:
            os.killpg(child.pid, signal.SIGTERM)
            child.wait()


def after(deadline: float) -> Callable[[], bool]:
    return lambda: time.monotonic() > deadline


@dataclass(frozen=True)
class Job:
    source: str
    flags: tuple[str, ...]


class Workshop:
    """`build` is a configured folder of cmake/user, and `kept` takes the results and the logs."""

    def __init__(self, build: Path, kept: Path) -> None:
        self.build, self.kept = build, kept
        self.compiler_log = kept / "compiler.log"
        # The longest that one program has taken.
        self.compile_seconds = 0.0
        # Until the first layouts are timed, work goes on past its deadline, up to this time.
        self.grace_until = 0.0

    def program(self, source: str) -> Path:
        return self.build / _digest(source)

    def path_of(self, job: Job) -> Path:
        return self.kept / f"{_digest(job.source, *job.flags)}.json"

    def _kept(self, job: Job) -> Result | None:
        result = read_result(self.path_of(job)) if self.path_of(job).exists() else None
        return result if result and result.runs[0].complete else None

    def can_run(self, job: Job) -> bool:
        return self.program(job.source).exists() or self._kept(job) is not None

    def compile(self, jobs: Sequence[Job], deadline: float) -> None:
        """All at once, and it goes on past errors: `can_run` says what came of each."""
        sources = dict.fromkeys(job.source for job in jobs if not self.can_run(job))
        if not sources:
            return
        for earlier in self.build.glob("batch_*.cu"):
            earlier.unlink()
        for source in sources:
            (self.build / f"{_digest(source)}.cu").write_text(source, encoding="utf-8")
        if call(["cmake", self.build], self.compiler_log):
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
            call(command, self.compiler_log, is_late)
        finally:
            turns = math.ceil(len(sources) / len(os.sched_getaffinity(0)))
            self.compile_seconds = max(self.compile_seconds, (time.monotonic() - start) / turns)

    def measure(self, job: Job, deadline: float, quiet: bool = True) -> Result | None:
        """None if the program did not finish its file."""
        if kept := self._kept(job):
            return kept
        path = self.path_of(job)
        # A resumed search may have kept a batch's first rounds, and not its program.
        self.compile([job], deadline)
        path.unlink(missing_ok=True)
        command = [str(self.program(job.source)), *job.flags, f"--benchmark_out={path}"]
        log = path.with_suffix(".log") if quiet else None
        call(command, log, after(max(deadline, self.grace_until)))
        self.grace_until = 0.0
        return self._kept(job)

    def rank(self, program: str, request: str) -> list[float]:
        """The replayed costs of the first candidates of a request; none if the replay fails."""
        asked = self.kept / f"{_digest(request)}.request"
        answer = asked.with_suffix(".costs")
        if not answer.exists():
            asked.write_text(request, encoding="utf-8")
            call(
                [program, f"--rank={asked}", f"--benchmark_out={answer}"], asked.with_suffix(".log")
            )
        return list(json.loads(answer.read_bytes())) if answer.exists() else []
